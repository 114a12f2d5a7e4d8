package keeper

import (
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// termTime is how long processes that were left behind have between SIGTERM and SIGKILL.
	termTime = 2 * time.Second
	// killTime is how long they may then take to go. Only one that is another user's, or stuck in the kernel, does not.
	killTime = 10 * time.Second
)

// adoptOrphans makes this process the parent of each descendant that loses its own.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// reap collects the children that have ended.
func reap(each func(pid int, status unix.WaitStatus)) {
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, unix.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		each(pid, status)
	}
}

// children lists the children that have not been reaped, whose IDs no other process can therefore take.
func children() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// endChildren ends all children but the spared, and then the orphans that this leaves it, until there are none.
// It returns how many it signalled, and those that would not go.
func endChildren(spared []int) (ended int, survivors []int) {
	warned := map[int]bool{}
	for began := time.Now(); ; time.Sleep(5 * time.Millisecond) {
		left := slices.DeleteFunc(children(), func(pid int) bool { return slices.Contains(spared, pid) })
		if len(left) == 0 || time.Since(began) > termTime+killTime {
			return len(warned), left
		}
		for _, pid := range left {
			switch gone, _ := unix.Wait4(pid, nil, unix.WNOHANG, nil); {
			case gone == pid:
				continue
			case time.Since(began) > termTime:
				_ = unix.Kill(pid, unix.SIGKILL)
			case !warned[pid]:
				_, _ = unix.Kill(pid, unix.SIGTERM), unix.Kill(pid, unix.SIGCONT)
			}
			warned[pid] = true
		}
	}
}
