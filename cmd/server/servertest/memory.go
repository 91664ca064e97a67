package servertest

import (
	"math"

	"github.com/prometheus/procfs"
)

// Resident returns a process's resident bytes, now and at their peak, or NaN where there is no /proc.
// The kernel's figure at a child's exit will not do: it starts from the parent's peak.
func Resident(pid int) (now, peak float64) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return math.NaN(), math.NaN()
	}
	status, err := process.NewStatus()
	if err != nil {
		return math.NaN(), math.NaN()
	}
	return float64(status.VmRSS), float64(status.VmHWM)
}
