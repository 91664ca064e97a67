package codec

import (
	"fmt"

	"segmentd/solver"
)

// Parts are the files of one request, as the user gave them. All but Image may be nil.
type Parts struct {
	Image, Constraints, Scribbles []byte
	Truths                        [][]byte
}

// Apply reads the constraints, scribbles and truths for a picture of the given size into o.
// The Brushes are nil without scribbles. An error is an *Error or a *solver.InputError.
func (p Parts) Apply(width, height int, o *solver.Options) (brushes *Brushes, err error) {
	if p.Constraints != nil {
		if o.Constraints, err = solver.ParseConstraints(p.Constraints); err != nil {
			return nil, err
		}
	}
	if p.Scribbles != nil {
		if o.Constraints.Scribbles, brushes, err = DecodeScribbles(p.Scribbles, width, height); err != nil {
			return nil, err
		}
	}
	o.Truths = nil
	for i, data := range p.Truths {
		truth, err := DecodeTruth(data, width, height)
		if err != nil && len(p.Truths) > 1 {
			return nil, inPart(fmt.Sprintf("truth %d", i+1), err)
		} else if err != nil {
			return nil, err
		}
		o.Truths = append(o.Truths, truth)
	}
	return brushes, nil
}
