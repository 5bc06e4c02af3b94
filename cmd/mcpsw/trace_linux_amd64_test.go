package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fileCall is a system call on a file. Its path is argument 1, relative to argument 0; or it has only the descriptor.
type fileCall struct {
	name            string
	byPath, changes bool
}

var fileCalls = map[uint64]fileCall{
	unix.SYS_OPENAT:     {"open", true, false},
	unix.SYS_NEWFSTATAT: {"stat", true, false},
	unix.SYS_READLINKAT: {"readlink", true, false},
	unix.SYS_MKDIRAT:    {"mkdir", true, true},
	unix.SYS_UNLINKAT:   {"remove", true, true},
	unix.SYS_RENAMEAT:   {"rename", true, true},
	unix.SYS_LINKAT:     {"link", true, true},
	unix.SYS_UTIMENSAT:  {"touch", true, true},
	unix.SYS_READ:       {"read", false, false},
	unix.SYS_FSTAT:      {"fstat", false, false},
	unix.SYS_GETDENTS64: {"list", false, false},
	unix.SYS_CLOSE:      {"close", false, false},
	unix.SYS_WRITE:      {"write", false, true},
	unix.SYS_FSYNC:      {"sync", false, true},
	unix.SYS_FCHMOD:     {"chmod", false, true},
	unix.SYS_FCHOWN:     {"chown", false, true},
	unix.SYS_FLOCK:      {"flock", false, true},
}

// fileStep is one call on a file in the home. Files are handled in parallel, so a step is known by what it does, not by its turn.
type fileStep struct {
	call, path string
	nth        int
	changes    bool
}

func (s fileStep) String() string { return fmt.Sprintf("%s %s #%d", s.call, s.path, s.nth) }

// fault is what happens as a step begins: a signal, or an error in place of the call. The zero fault lets it run.
type fault struct {
	signal syscall.Signal
	errno  syscall.Errno
}

// varying matches the parts of names that differ from run to run.
var varying = regexp.MustCompile(`mcpsw-[0-9a-f]{8}|\d{4,}|owner\.\d+`)

// trace runs mcpsw under ptrace, asking decide before each step. A killed run has the exit code -1.
func (h *home) trace(decide func(fileStep) fault, args ...string) outcome {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	output, err := os.CreateTemp(h.TempDir(), "")
	h.check(err)
	defer output.Close()
	cmd := h.command(args...)
	cmd.Stderr = output
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		h.Skipf("ptrace is not allowed here: %v", err)
	}
	defer func() { _ = cmd.Process.Release() }()
	pid := cmd.Process.Pid
	counts, failing := map[fileStep]int{}, map[int]syscall.Errno{}
	for first := true; ; first = false {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		h.check(err)
		if !status.Stopped() {
			if thread != pid {
				continue
			}
			text, err := os.ReadFile(output.Name())
			h.check(err)
			return outcome{stderr: string(text), code: status.ExitStatus()}
		}
		if first {
			h.check(unix.PtraceSetOptions(pid, unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL))
		}
		// Requests to a thread fail only when it has been killed, which the next wait reports.
		deliver := status.StopSignal()
		switch deliver {
		case unix.SIGTRAP, unix.SIGSTOP:
			deliver = 0
		case unix.SIGTRAP | 0x80:
			deliver = 0
			var regs unix.PtraceRegs
			_ = unix.PtraceGetRegs(thread, &regs)
			if errno, ok := failing[thread]; ok {
				regs.Rax = -uint64(errno)
				_ = unix.PtraceSetRegs(thread, &regs)
				delete(failing, thread)
			} else if s, ok := h.stepOf(thread, &regs); ok {
				counts[s]++
				s.nth = counts[s]
				switch f := decide(s); {
				case f.signal != 0:
					_ = unix.Kill(pid, f.signal)
				case f.errno != 0:
					failing[thread], regs.Orig_rax = f.errno, ^uint64(0)
					_ = unix.PtraceSetRegs(thread, &regs)
				}
			}
		}
		_ = unix.PtraceSyscall(thread, int(deliver))
	}
}

// stepOf describes the call that a thread is entering, if it is on a file in the home.
func (h *home) stepOf(thread int, regs *unix.PtraceRegs) (fileStep, bool) {
	call, ok := fileCalls[regs.Orig_rax]
	if !ok || !entering(thread) {
		return fileStep{}, false
	}
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, int32(regs.Rdi)))
	if call.byPath {
		buf := make([]byte, 512)
		_, _ = unix.PtracePeekData(thread, uintptr(regs.Rsi), buf) // the name may end near the end of its page
		name, _, _ := bytes.Cut(buf, []byte{0})
		path = filepath.Join(path, string(name))
	}
	if call.name == "open" && regs.Rdx&unix.O_CREAT != 0 {
		call.name, call.changes = "create", true
	}
	rel, inside := strings.CutPrefix(path, h.dir+"/")
	return fileStep{call: call.name, path: varying.ReplaceAllString(rel, "*"), changes: call.changes}, inside
}

func entering(thread int) bool {
	var op uint8
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), 1, uintptr(unsafe.Pointer(&op)), 0, 0)
	return errno == 0 && op == unix.PTRACE_SYSCALL_INFO_ENTRY
}
