package gps

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ghostline/tracks/format/centreline"
)

// IsXMLRoot reports whether DecodeXML reads a document whose first element has that name.
func IsXMLRoot(name string) bool {
	return slices.Contains([]string{"gpx", "kml", "Document", "TrainingCenterDatabase"}, name)
}

// walker gathers the places in a document. The three formats use different names, so one walk serves them all.
type walker struct {
	found
	fixes []Fix // of the line that is being read
	fix   Fix   // the point that is being read
	text  []byte
	line  int // on which the text begins
	depth int // of the elements that may be a root
}

// DecodeXML reads a line from GPX, TCX or KML in UTF-8.
func DecodeXML(text []byte) (centreline.Line, error) {
	d := xml.NewDecoder(bytes.NewReader(text))
	d.Strict = false // names often hold a bare & or an entity of HTML
	d.CharsetReader = func(_ string, utf8 io.Reader) (io.Reader, error) { return utf8, nil }
	var w walker
	for {
		token, err := d.RawToken()
		line, _ := d.InputPos()
		if err != nil {
			if mistake, ok := errors.AsType[*xml.SyntaxError](err); ok && !strings.HasSuffix(mistake.Msg, "EOF") {
				return centreline.Line{}, fmt.Errorf("line %d: this is not XML (%.80q); check the tags and quotes up to here", line, mistake.Msg)
			}
			return centreline.Line{}, fmt.Errorf("line %d: the file ends before its last tag; it may have been cut short", line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			w.text, w.line = w.text[:0], line
			err = w.start(token)
		case xml.CharData:
			w.text = append(w.text, token...)
		case xml.EndElement:
			if err = w.end(token.Name.Local); err == nil && IsXMLRoot(token.Name.Local) && w.depth <= 0 {
				return w.found.line()
			}
		}
		if err != nil {
			return centreline.Line{}, onLine(w.line, err)
		}
	}
}

func (w *walker) start(e xml.StartElement) (err error) {
	if IsXMLRoot(e.Name.Local) {
		w.depth++
	}
	switch e.Name.Local {
	case "Trackpoint":
		w.fix = Fix{HeightM: math.NaN(), Line: w.line}
	case "trkpt", "rtept", "wpt":
		attribute := func(name string) string {
			if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
				return e.Attr[i].Value
			}
			return ""
		}
		w.fix, err = fixOf(attribute("lon"), attribute("lat"), "")
		w.fix.Line = w.line
	}
	return err
}

func (w *walker) end(name string) (err error) {
	if IsXMLRoot(name) {
		w.depth--
	}
	switch name {
	case "ele", "AltitudeMeters":
		w.fix.HeightM = height(string(w.text))
	case "LatitudeDegrees":
		w.fix.Latitude, err = number(string(w.text))
	case "LongitudeDegrees":
		w.fix.Longitude, err = number(string(w.text))
	case "trkpt", "rtept", "Trackpoint":
		w.fixes = append(w.fixes, w.fix)
	case "wpt":
		w.places = append(w.places, w.fix)
	case "coordinates", "coord":
		err = w.coordinates(string(w.text))
	// The segments of one recording are parted only by pauses, so a line ends with its track.
	case "trk", "LineString", "Track":
		w.lines, w.fixes = append(w.lines, w.fixes), nil
	case "rte", "LinearRing":
		w.outlines, w.fixes = append(w.outlines, w.fixes), nil
	case "Point":
		w.places, w.fixes = append(w.places, w.fixes...), nil
	case "LatLonQuad": // the corners of a picture
		w.fixes = nil
	}
	return err
}

var spacedComma = regexp.MustCompile(`[ \t]*,[ \t]*`)

// coordinates reads KML's longitudes, latitudes and heights. Commas should part the numbers of one place, and spaces
// the places, but some programs write spaces alone.
func (w *walker) coordinates(text string) error {
	var tuples [][]string
	if strings.Contains(text, ",") {
		for tuple := range strings.FieldsSeq(spacedComma.ReplaceAllString(text, ",")) {
			tuples = append(tuples, strings.Split(strings.TrimRight(tuple, ","), ","))
		}
	} else {
		numbers := strings.Fields(text)
		tuples = slices.Collect(slices.Chunk(numbers, tupleSize(numbers)))
	}
	for _, tuple := range tuples {
		if len(tuple) < 2 || len(tuple) > 3 {
			return fmt.Errorf("the coordinates hold %.40q; each place must be longitude,latitude or longitude,latitude,height", strings.Join(tuple, ","))
		}
		fix, err := fixOf(tuple[0], tuple[1], strings.Join(tuple[2:], ""))
		if err != nil {
			return err
		}
		w.fixes = append(w.fixes, fix)
	}
	return nil
}

// tupleSize tells whether numbers come in twos or in threes, by which of them are near the first two.
func tupleSize(numbers []string) int {
	near := func(i, j int) bool { return math.Abs(height(numbers[i])-height(numbers[j])) < 0.1 }
	if len(numbers) == 2 || len(numbers) > 3 && near(0, 2) && near(1, 3) {
		return 2
	}
	return 3
}

func fixOf(longitude, latitude, heightM string) (Fix, error) {
	lon, err := number(longitude)
	if err != nil {
		return Fix{}, err
	}
	lat, err := number(latitude)
	return Fix{Latitude: lat, Longitude: lon, HeightM: height(heightM)}, err
}

// number reads degrees, which a program in some languages writes with a decimal comma.
func number(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
	if err != nil {
		return 0, fmt.Errorf("a latitude or longitude is %.40q; it must be a number of degrees", text)
	}
	return x, nil
}

// height is number for a value that a road can do without.
func height(text string) float64 {
	if text == "" {
		return math.NaN()
	}
	x, err := number(text)
	if err != nil {
		return math.NaN()
	}
	return x
}
