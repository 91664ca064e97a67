package eigen

import "math"

// squaredResidual is rᵀA⁻¹r / xᵀAx for pair c, with the preconditioner for A⁻¹. Where that falls short,
// the energy that a step along w would remove is the better figure.
func (s *search[T]) squaredResidual(c int) float64 {
	w, lambda := s.small.width+c, s.values[c]
	slope := math.Abs(s.small.a.At(c, w) - lambda*s.small.b.At(c, w))
	if curvature := s.small.a.At(w, w); curvature > 0 {
		slope = max(slope, slope*slope/curvature)
	}
	return slope / lambda
}

// estimate is the relative error of value c. Some eigenvalue is always within the residual of it (Weinstein),
// and within the squared residual over the gap to those outside the block (Kato and Temple).
func (s *search[T]) estimate(c int) float64 {
	squared := s.squaredResidual(c)
	residual := math.Sqrt(squared)
	if gap := 1 - s.values[c]/s.values[len(s.values)-1]; gap > residual {
		return squared / gap
	}
	return residual
}

// worst is the largest error among the k wanted values. It includes how far a guard might yet fall
// below them, which would mean that one had been skipped.
func (s *search[T]) worst(k int) float64 {
	// A guard has no gap to speak of, yet in practice falls by only a few times its squared residual.
	const fall = 4
	var worst float64
	for c, value := range s.values {
		if c < k {
			worst = max(worst, s.estimate(c))
		} else {
			worst = max(worst, fall*s.squaredResidual(c)-(1-s.values[k-1]/value))
		}
	}
	return worst
}

// watchGuards notes the guards' residuals, and reports whether one has stopped falling. That guard is turning
// towards a mode that the start all but lacked, which may end below the k wanted values. It matters only where
// the guards are few and near those: otherwise such a mode would have been in the block from the start.
func (s *search[T]) watchGuards(k int, tolerance float64) (stirring bool) {
	const few, near, falling = 3, 1.5, 0.75
	earlier := s.unrest
	s.unrest = nil
	for c := k; c < len(s.values); c++ {
		s.unrest = append(s.unrest, s.squaredResidual(c))
	}
	for guard := range min(len(earlier), len(s.unrest)) {
		stirring = stirring || s.unrest[guard] > max(falling*earlier[guard], tolerance/4)
	}
	return stirring && len(s.unrest) <= few && s.values[len(s.values)-1] < near*s.values[k-1]
}
