"""Runs a kernel's own LLVM on this CPU for the mock card: blocks in turn, and each thread of a block as a fiber."""

import ctypes
import re
from functools import cache

import llvmlite.binding as llvm
import numpy as np

# ucontext_t starts with flags, the context to resume, and the stack's address, flags and size.
_CONTEXT_BYTES, _STACK_BYTES, _SHARED_BYTES = 8192, 32768, 48 * 1024
_libc = ctypes.CDLL(None)
_libc.swapcontext.argtypes = [ctypes.c_void_p] * 2

_RUNTIME = """
@state = global [8 x i64] zeroinitializer
@arguments = global [512 x i64] zeroinitializer
declare i32 @swapcontext(ptr, ptr)
define void @barrier() {
  store volatile i64 1, ptr getelementptr (i64, ptr @state, i64 4)
  %own = load volatile ptr, ptr getelementptr (i64, ptr @state, i64 5)
  %scheduler = load volatile ptr, ptr getelementptr (i64, ptr @state, i64 6)
  call i32 @swapcontext(ptr %own, ptr %scheduler)
  ret void
}
define float @from_f16(i16 %bits) {
  %half = bitcast i16 %bits to half
  %wide = fpext half %half to float
  ret float %wide
}
define i16 @to_f16(float %wide) {
  %half = fptrunc float %wide to half
  %bits = bitcast half %half to i16
  ret i16 %bits
}
define i16 @to_bf16(float %wide) {
  %bits = bitcast float %wide to i32
  %top = lshr i32 %bits, 16
  %odd = and i32 %top, 1
  %bias = add i32 %odd, 32767
  %sum = add i32 %bits, %bias
  %rounded = lshr i32 %sum, 16
  %short = trunc i32 %rounded to i16
  %nan = fcmp uno float %wide, %wide
  %result = select i1 %nan, i16 32767, i16 %short
  ret i16 %result
}
define void @whole_grid(i64 %blocks, i64 %threads) {
entry:
  %all = mul i64 %blocks, %threads
  br label %next
next:
  %i = phi i64 [0, %entry], [%j, %next]
  %thread = urem i64 %i, %threads
  %block = udiv i64 %i, %threads
  store volatile i64 %thread, ptr @state
  store volatile i64 %block, ptr getelementptr (i64, ptr @state, i64 1)
  call void @one_thread()
  %j = add i64 %i, 1
  %more = icmp ult i64 %j, %all
  br i1 %more, label %next, label %done
done:
  ret void
}
"""
_REGISTERS = ("tid", "ctaid", "ntid", "nctaid")
_CONVERSIONS = {"cvt.f32.f16": "from_f16", "cvt.rn.f16.f32": "to_f16", "cvt.rn.bf16.f32": "to_bf16"}


def _retarget(text):
    """One module of NVVM IR, with the GPU's registers, barrier and conversions as calls into the runtime above.

    C's mathematical functions stand in for libdevice's.
    """
    text = re.sub(r"^target .*$|^!nvvm.*$| addrspace\(3\)", "", text, flags=re.M)
    text = re.sub(r'(@"?)__nv_', r"\1", text)
    text = re.sub(r"addrspacecast", "bitcast", text)
    text = re.sub(r'call i32 asm sideeffect "mov.u32 \$0, %dynamic_smem_size;", "=r"\(\)', "add i32 0, 0", text)
    text = re.sub(r'call i32 @"?llvm\.nvvm\.read\.ptx\.sreg\.\w+\.[yz]"?\(\)', "add i32 0, 0", text)
    text = re.sub(r'@"?llvm\.nvvm\.read\.ptx\.sreg\.(\w+)\.x"?', r"@\1", text)
    text = re.sub(r'@"?llvm\.nvvm\.bar(rier0|\.sync|rier\.cta\.sync[\w.]*)"?', "@barrier", text)
    text = re.sub(r'asm\s+"([\w.]+) \$0, \$1;", "[=\w,]+"\s*', lambda found: f"@{_CONVERSIONS[found[1]]}", text)
    text = re.sub(r'^@"?(_cudapy_smem|shared_packs)\w*"? = external.*$', "", text, flags=re.M)
    text = re.sub(r'@"?(_cudapy_smem|shared_packs)\w*"?', "@shared", text)
    return text + (
        "\ndeclare float @from_f16(i16)\ndeclare i16 @to_f16(float)\ndeclare i16 @to_bf16(float)\n"
        "@shared = external global [0 x i8]\n"
    )


class HostKernel:
    def __init__(self, library):
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        module, *others = (llvm.parse_assembly(_retarget(text)) for text in library.llvm_strs)
        for other in others:
            module.link_in(other)
        self.synchronises = any(function.name == "barrier" for function in module.functions)
        self.types = [str(each.type) for each in module.get_function(library._entry_name).arguments]
        self.types = ["ptr" if each.endswith("*") else each for each in self.types]
        module.link_in(llvm.parse_assembly(_RUNTIME + self._entry(library._entry_name)))
        machine = llvm.Target.from_default_triple().create_target_machine(
            features=llvm.get_host_cpu_features().flatten(), opt=1
        )
        self.engine = llvm.create_mcjit_compiler(module, machine)
        self.engine.finalize_object()
        address = self.engine.get_global_value_address
        self.state = (ctypes.c_int64 * 8).from_address(address("state"))
        self.arguments, self.shared = address("arguments"), address("shared")

    def _entry(self, name):
        lines = [f"@shared = global [{_SHARED_BYTES} x i8] zeroinitializer, align 16"]
        for place, register in enumerate(_REGISTERS):
            read = f"%value = load volatile i32, ptr getelementptr (i64, ptr @state, i64 {place})"
            lines += [f"define i32 @{register}() {{", read, "ret i32 %value", "}"]
        lines += [f'declare void @"{name}"({", ".join(self.types)})', "define void @one_thread() {"]
        lines += [
            f"%a{i} = load {kind}, ptr getelementptr (i64, ptr @arguments, i64 {i})"
            for i, kind in enumerate(self.types)
        ]
        values = ", ".join(f"{kind} %a{i}" for i, kind in enumerate(self.types))
        return "\n".join([*lines, f'call void @"{name}"({values})', "ret void", "}"])

    def run(self, blocks, threads, shared_bytes, parameters):
        """`parameters` holds the address of each one, as the driver gets them."""
        for place, kind in enumerate(self.types):
            size = {"ptr": 8, "i64": 8, "double": 8, "float": 4}[kind]
            ctypes.memmove(self.arguments + 8 * place, parameters[place], size)
        self.state[2:4] = threads, blocks
        if not self.synchronises:
            whole_grid = self.engine.get_function_address("whole_grid")
            ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(whole_grid)(blocks, threads)
            return
        for block in range(blocks):
            self.state[1] = block
            ctypes.memset(self.shared, 0xFF, _SHARED_BYTES)
            self._run_block(threads)
            spare = _SHARED_BYTES - shared_bytes
            assert ctypes.string_at(self.shared + shared_bytes, spare) == b"\xff" * spare, "past its shared memory"

    def _run_block(self, threads):
        scheduler, *fibers = _fibers(threads)[1]
        entry = ctypes.c_void_p(self.engine.get_function_address("one_thread"))
        for fiber in fibers:
            (ctypes.c_uint64 * 5).from_address(fiber)[1:] = scheduler, fiber + _CONTEXT_BYTES, 0, _STACK_BYTES
            _libc.makecontext(ctypes.c_void_p(fiber), entry, 0)
        state, waiting = self.state, threads
        state[6] = scheduler
        while waiting:
            waiting = 0
            for thread, fiber in enumerate(fibers):
                state[0], state[4], state[5] = thread, 0, fiber
                _libc.swapcontext(scheduler, fiber)
                waiting += state[4]
            assert waiting in (0, threads), "only some threads of a block reached a barrier"


@cache
def _fibers(threads):
    size = _CONTEXT_BYTES + _STACK_BYTES
    memory = np.zeros((threads + 1) * size, np.uint8)
    contexts = [memory.ctypes.data + size * fiber for fiber in range(threads + 1)]
    for context in contexts:
        _libc.getcontext(ctypes.c_void_p(context))
    return memory, contexts
