"""The covering design: a few hundred calls in which every three conditions on a kernel's arguments meet.

A fast kernel picks its path by dtype, sizes, divisibility and attributes at once, and a fault lies on one path. So each
call sets every factor, and the calls are chosen until no combination is left. The dtype is a condition too.

| Module | Says |
|---|---|
| `factors` | What can differ between two calls of the same shapes |
| `extents` | The sizes at which the forms may be called |
| `calls` | One call, the case that it makes, and whether the specification takes it |
| `conditions` | What may hold of a call |
| `combinations` | Which conditions must meet |
| `covering` | Which calls make them meet |
| `store` | Where a design is kept between runs |
| `chance` | A call at random, for `fuzz` |
"""
