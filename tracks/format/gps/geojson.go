package gps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"

	shapes "github.com/twpayne/go-geom"
	"github.com/twpayne/go-geom/encoding/geojson"

	"ghostline/tracks/format/centreline"
)

var geoJSONType = regexp.MustCompile(`"type"\s*:\s*"(Feature|FeatureCollection|GeometryCollection|(Multi)?(Point|LineString|Polygon))"`)

// IsGeoJSON tells GeoJSON from other JSON.
func IsGeoJSON(text []byte) bool { return geoJSONType.Match(text) }

// object is a collection, a feature or a geometry. A feature's properties may be anything, and are not read.
type object struct {
	geojson.Geometry
	Features []object          `json:"features"`
	Shape    *geojson.Geometry `json:"geometry"`
}

// DecodeGeoJSON reads a line from GeoJSON in UTF-8.
func DecodeGeoJSON(text []byte) (centreline.Line, error) {
	var root object
	var f found
	err := json.Unmarshal(text, &root)
	if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:mistake.Offset], []byte("\n"))
		return centreline.Line{}, fmt.Errorf("line %d: this is not JSON (%.80q); check the brackets and commas up to here", line, err.Error())
	}
	if err == nil {
		err = f.addObject(&root)
	}
	if kind, ok := errors.AsType[geojson.ErrUnsupportedType](err); ok {
		return centreline.Line{}, fmt.Errorf(`GeoJSON has no "type" called %.40q; a road is a "LineString", alone or in a "Feature"`, string(kind))
	}
	if err != nil {
		return centreline.Line{}, fmt.Errorf("this is not sound GeoJSON (%.120q); each place must be [longitude, latitude], all with a height or all without", err.Error())
	}
	return f.line()
}

func (f *found) addObject(o *object) error {
	for i := range o.Features {
		if err := f.addObject(&o.Features[i]); err != nil {
			return err
		}
	}
	geometry := &o.Geometry
	if o.Type == "Feature" || o.Type == "FeatureCollection" {
		geometry = o.Shape
	}
	shape, err := geometry.Decode()
	if err == nil {
		f.addShape(shape)
	}
	return err
}

func (f *found) addShape(shape shapes.T) {
	switch s := shape.(type) {
	case *shapes.Point, *shapes.MultiPoint:
		f.places = append(f.places, fixesOf(s)...)
	case *shapes.LineString:
		f.lines = append(f.lines, fixesOf(s))
	case *shapes.MultiLineString:
		for i := range s.NumLineStrings() {
			f.addShape(s.LineString(i))
		}
	case *shapes.Polygon:
		if s.NumLinearRings() > 0 {
			f.outlines = append(f.outlines, fixesOf(s.LinearRing(0)))
		}
	case *shapes.MultiPolygon:
		for i := range s.NumPolygons() {
			f.addShape(s.Polygon(i))
		}
	case *shapes.GeometryCollection:
		for _, part := range s.Geoms() {
			f.addShape(part)
		}
	}
}

func fixesOf(shape shapes.T) (fixes []Fix) {
	flat, stride := shape.FlatCoords(), shape.Stride()
	for i := 0; stride >= 2 && i+stride <= len(flat); i += stride {
		fix := Fix{Longitude: flat[i], Latitude: flat[i+1], HeightM: math.NaN()}
		if stride > 2 {
			fix.HeightM = flat[i+2]
		}
		fixes = append(fixes, fix)
	}
	return fixes
}
