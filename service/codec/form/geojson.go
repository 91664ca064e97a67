package form

import (
	"encoding/json"
	"io"
)

// polygonBytes is the memory of a polygon of one pixel, as a value and twice as text.
const polygonBytes = 400

type featureCollection struct {
	Type     string    `json:"type"`
	Features []feature `json:"features"`
}

type feature struct {
	Type       string            `json:"type"`
	ID         int               `json:"id"`
	Properties segmentProperties `json:"properties"`
	Geometry   multiPolygon      `json:"geometry"`
}

type segmentProperties struct {
	Label int    `json:"label"`
	Area  int    `json:"area"`
	Fill  string `json:"fill"`
}

type multiPolygon struct {
	Type        string    `json:"type"`
	Coordinates []polygon `json:"coordinates"`
}

// writeGeoJSON writes a feature for each segment. Pixel (x, y) is the square from there to (x+1, y+1).
func writeGeoJSON(w io.Writer, s Source, _ Options) error {
	shapes := polygons(s.Labels)
	collection := featureCollection{"FeatureCollection", []feature{}}
	for _, e := range extents(s.Labels) {
		collection.Features = append(collection.Features, feature{
			"Feature", e.label,
			segmentProperties{e.label, e.area, hexColor(e.label)},
			multiPolygon{"MultiPolygon", shapes[e.label]},
		})
	}
	return json.NewEncoder(w).Encode(collection)
}
