package form

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"segmentd/solver/picture"
)

// cocoDataset is a COCO data set of one picture, with a category and an annotation for each segment.
type cocoDataset struct {
	Info        cocoInfo         `json:"info"`
	Images      []cocoImage      `json:"images"`
	Categories  []cocoCategory   `json:"categories"`
	Annotations []cocoAnnotation `json:"annotations"`
}

type cocoInfo struct {
	Description string `json:"description"`
}

type cocoImage struct {
	ID       int    `json:"id"`
	FileName string `json:"file_name"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

type cocoCategory struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type cocoAnnotation struct {
	ID           int      `json:"id"`
	ImageID      int      `json:"image_id"`
	CategoryID   int      `json:"category_id"`
	Segmentation cocoMask `json:"segmentation"`
	Area         int      `json:"area"`
	BBox         [4]int   `json:"bbox"`
	IsCrowd      int      `json:"iscrowd"`
}

type cocoMask struct {
	Size   [2]int `json:"size"`
	Counts string `json:"counts"`
}

func writeCOCO(w io.Writer, s Source, _ Options) error {
	labels := s.Labels
	dataset := cocoDataset{
		Info:        cocoInfo{"Segments by segmentd"},
		Images:      []cocoImage{{1, cmp.Or(s.FileName, "image"), labels.Width, labels.Height}},
		Categories:  []cocoCategory{},
		Annotations: []cocoAnnotation{},
	}
	masks := columnRuns(labels)
	for _, e := range extents(labels) {
		dataset.Categories = append(dataset.Categories, cocoCategory{e.label, fmt.Sprintf("segment %d", e.label)})
		dataset.Annotations = append(dataset.Annotations, cocoAnnotation{
			ID: e.label, ImageID: 1, CategoryID: e.label, Area: e.area,
			Segmentation: cocoMask{[2]int{labels.Height, labels.Width}, masks[e.label].finish(len(labels.Pix))},
			BBox:         [4]int{e.bounds.Min.X, e.bounds.Min.Y, e.bounds.Dx(), e.bounds.Dy()},
		})
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return out.Encode(dataset)
}

// columnRuns encodes the masks of all labels in one pass down the columns.
func columnRuns(labels *picture.Labels) []runLengths {
	masks := make([]runLengths, highestLabel(labels)+1)
	current, start, position := labels.Pix[0], 0, 0
	for x := range labels.Width {
		for i := x; i < len(labels.Pix); i += labels.Width {
			if label := labels.Pix[i]; label != current {
				masks[current].cover(start, position)
				current, start = label, position
			}
			position++
		}
	}
	masks[current].cover(start, position)
	return masks
}

// runLengths is COCO's compressed RLE: lengths that lie outside and inside a mask by turns.
type runLengths struct {
	text       []byte
	count, end int
	previous   [2]int
}

// cover adds the pixels [lo, hi), counted down the columns, to the mask.
func (r *runLengths) cover(lo, hi int) {
	r.add(lo - r.end)
	r.add(hi - lo)
	r.end = hi
}

func (r *runLengths) finish(pixels int) string {
	if r.end < pixels {
		r.add(pixels - r.end)
	}
	return string(r.text)
}

// add writes a length, from the fourth on as its difference from the one two before, in signed
// groups of five bits. A sixth bit tells that more follow, and '0' stands for zero.
func (r *runLengths) add(length int) {
	value := length
	if r.count > 2 {
		value -= r.previous[r.count%2]
	}
	r.previous[r.count%2] = length
	r.count++
	for {
		group := byte(value & 0x1f)
		value >>= 5
		if sign := -int(group >> 4); value == sign {
			r.text = append(r.text, '0'+group)
			return
		}
		r.text = append(r.text, '0'+(group|0x20))
	}
}
