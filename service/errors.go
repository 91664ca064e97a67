package service

import (
	"errors"
	"fmt"

	"segmentd/service/codec"
	"segmentd/service/codec/form"
	"segmentd/solver"
	"segmentd/store"
)

// Reason is a kind of refusal or failure. Reasons are stored in records, and label metrics.
type Reason string

// The reasons that the service itself gives.
const (
	Malformed     Reason = "malformed"
	NotFound      Reason = "not_found"
	NoResult      Reason = "no_result"
	TooLarge      Reason = "too_large"
	Unsupported   Reason = "unsupported"
	Unprocessable Reason = "unprocessable"
	OverMemory    Reason = "over_memory"
	QueueFull     Reason = "queue_full"
	Busy          Reason = "busy"
	StorageFull   Reason = "storage_full"
	Unavailable   Reason = "unavailable"
	Deadline      Reason = "deadline"
	Interrupted   Reason = "interrupted"
	DataLost      Reason = "data_lost"
	Internal      Reason = "internal"
)

// Error is worded for the caller: Detail names the field, the cause and the remedy.
type Error struct {
	Reason Reason
	Detail string
}

func (e *Error) Error() string { return e.Detail }

// Refuse makes an Error.
func Refuse(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

var codecReasons = map[codec.Kind]Reason{
	codec.Unsupported: Unsupported, codec.TooLarge: TooLarge, codec.Malformed: Unprocessable, codec.Mismatch: Unprocessable,
}

// Explain words any error for the caller. It gives away nothing of an unexpected one.
func Explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if input, ok := errors.AsType[*solver.InputError](err); ok {
		if input.Malformed {
			return &Error{Malformed, input.Error()}
		}
		return &Error{Unprocessable, input.Error()}
	}
	if file, ok := errors.AsType[*codec.Error](err); ok {
		return &Error{codecReasons[file.Kind], file.Error()}
	}
	if option, ok := errors.AsType[*form.OptionError](err); ok {
		return &Error{Unprocessable, option.Error()}
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Refuse(NotFound, "there is no such job; it may have been deleted, or have expired")
	case errors.Is(err, store.ErrLost):
		return Refuse(DataLost, "the server's storage has lost a file of this job; submit the picture again")
	case errors.Is(err, store.ErrFull):
		return Refuse(StorageFull, "the server's storage is full; delete jobs that you no longer need, or try again later")
	case errors.Is(err, store.ErrUnavailable):
		return Refuse(Unavailable, "the server cannot reach its storage; try again shortly")
	default:
		return Refuse(Internal, "the server met an unexpected fault; its log has the cause, under this request's or job's id")
	}
}
