"""Runs a kernel's tasks on Numba's thread pool.

A `parallel=True` function takes over a second to compile, so there is just one, which calls a function pointer. Threads
take tasks from a shared counter. A task's result depends on its number alone, so the order never shows in an output.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys

from .cache import compile_cached
from .pointers import I32, I64, primitive

#: Bytes moved for each thread. On a Skylake Xeon, two threads first beat one near twice this, on add_grad.
THREAD_BYTES = 512 << 10
#: Spare tasks let one thread make up for another that starts late or shares its core.
TASKS_PER_THREAD = 4

#: Numba's fallback pool aborts the process if two callers share it, so the second works through its tasks alone.
_pool = threading.Lock()


def split(threads: int, nbytes: int) -> tuple[int, int]:
    """The threads and the tasks for a pass that moves `nbytes`."""
    shares = nbytes // THREAD_BYTES
    if threads < 2 or shares < 2:
        return 1, 1
    threads = min(threads, shares)
    return threads, threads * min(TASKS_PER_THREAD, shares // threads)


def run_threaded(entry: Callable[..., int], threads: int, tasks: int, arguments: tuple[Any, ...]) -> int:
    """Call a compiled entry point on at most `threads` threads, and leave Numba's thread count as it was."""
    threads = min(threads, tasks, getattr(config, "NUMBA_NUM_THREADS", 1))
    if threads == 1 or not _pool.acquire(blocking=False):
        return entry(0, 1, tasks, arguments)
    try:
        before = numba.get_num_threads()
        numba.set_num_threads(threads)
        try:
            return entry(_team()[0], threads, tasks, arguments)
        finally:
            numba.set_num_threads(before)
    finally:
        _pool.release()


def _call_address(builder: Any, address: Any, arguments: list[Any]) -> None:
    function = ir.FunctionType(ir.VoidType(), [I64] * len(arguments))
    builder.call(builder.inttoptr(address, function.as_pointer()), arguments)


@primitive
def _work(_: Any, worker: Any, job: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _call_address(builder, args[0], [args[1]])
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), generate


@numba.njit(parallel=True)
def _fan_out(worker: int, job: int, threads: int) -> None:
    for _ in numba.prange(threads):
        _work(worker, job)


@cache
def _team() -> tuple[int, Any]:
    """The C address of `_fan_out`, and the code that it points into."""
    # GNU OpenMP kills a forked child that uses the pool, so the child finds it taken.
    os.register_at_fork(after_in_child=lambda: _pool.acquire(blocking=False))
    rtsys.initialize(cpu_target.target_context)
    compiled = compile_cached(_fan_out, (types.int64,) * 3)
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_cfunc_wrapper_name), compiled


def _task_of(builder: Any, ticket: Any, tasks: Any, threads: Any) -> Any:
    """Deal the tasks so that those running together are far apart: two threads that fault on one page both clear it."""
    hand, turn = builder.urem(ticket, threads), builder.udiv(ticket, threads)
    size, spare = builder.udiv(tasks, threads), builder.urem(tasks, threads)
    larger = builder.select(builder.icmp_unsigned("<", hand, spare), hand, spare)
    return builder.add(builder.add(builder.mul(hand, size), larger), turn)


@primitive
def run_tasks(_: Any, body: Any, team: Any, threads: Any, tasks: Any, arguments: Any) -> Any:
    """Call `body(task, tasks, *arguments)` for each task, through `team` unless it is 0. Counts the Trues."""
    parameters = (types.int64, types.int64, *arguments)
    body.dispatcher.compile(parameters)
    compiled = body.dispatcher.overloads[parameters]

    def define_worker(context: Any, module: Any, job_type: Any) -> Any:
        worker = ir.Function(module, ir.FunctionType(ir.VoidType(), [I64]), module.get_unique_name("worker"))
        worker.linkage = "internal"
        worker.attributes.add("noinline")
        builder: Any = ir.IRBuilder(worker.append_basic_block())
        job = builder.inttoptr(worker.args[0], job_type.as_pointer())
        counter, flagged, crew, count, packed = (builder.gep(job, [I32(0), I32(field)]) for field in range(5))
        take, run, done = (worker.append_basic_block() for _ in range(3))
        builder.branch(take)

        builder.position_at_end(take)
        ticket = builder.atomic_rmw("add", counter, I64(1), "monotonic")
        builder.cbranch(builder.icmp_signed("<", ticket, builder.load(count)), run, done)

        builder.position_at_end(run)
        task = _task_of(builder, ticket, builder.load(count), builder.load(crew))
        values = [task, builder.load(count), *cgutils.unpack_tuple(builder, builder.load(packed), len(arguments))]
        _, flag = context.call_internal_no_propagate(builder, compiled.fndesc, compiled.signature, values)
        if isinstance(compiled.signature.return_type, types.Boolean):
            builder.atomic_rmw("add", flagged, builder.zext(flag, I64), "monotonic")
        builder.branch(take)

        builder.position_at_end(done)
        builder.ret_void()
        return worker

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.add_linking_libs([compiled.library])
        state = cgutils.make_anonymous_struct(builder, [I64(0), I64(0), *args[2:]])
        job = cgutils.alloca_once_value(builder, state)
        worker = define_worker(context, builder.module, state.type)
        with builder.if_else(cgutils.is_null(builder, args[1])) as (alone, together):
            with alone:
                builder.call(worker, [builder.ptrtoint(job, I64)])
            with together:
                _call_address(builder, args[1], [builder.ptrtoint(worker, I64), builder.ptrtoint(job, I64), args[2]])
        return builder.load(builder.gep(job, [I32(0), I32(1)]))

    return types.int64(body, types.int64, types.int64, types.int64, arguments), generate
