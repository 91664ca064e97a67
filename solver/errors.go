package solver

import (
	"errors"
	"fmt"

	"segmentd/solver/constraint"
)

// InputError is a fault in the request, worded for the user who sent it. Sending it again cannot succeed.
type InputError struct {
	// Field is the parameter or the part at fault.
	Field string
	// Detail gives the cause and the remedy.
	Detail string
	// Malformed tells what cannot be read (an unknown name, a word for a number) from what cannot be done.
	Malformed bool
}

func (e *InputError) Error() string { return e.Field + ": " + e.Detail }

func refuse(field, format string, args ...any) *InputError {
	return &InputError{Field: field, Detail: fmt.Sprintf(format, args...)}
}

func malformed(field, format string, args ...any) *InputError {
	err := refuse(field, format, args...)
	err.Malformed = true
	return err
}

// ParseConstraints is constraint.Parse, with its faults as an *InputError.
func ParseConstraints(data []byte) (constraint.Set, error) {
	set, err := constraint.Parse(data)
	return set, asInputError(err)
}

func asInputError(err error) error {
	if fault, ok := errors.AsType[*constraint.Error](err); ok {
		return (*InputError)(fault)
	}
	return err
}
