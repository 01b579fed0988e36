package trackfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"ghostline/internal/textfile"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/format/centreline"
	"ghostline/tracks/format/gps"
	"ghostline/tracks/format/internal/adapt"
	"ghostline/tracks/format/table"
	"ghostline/tracks/format/torcs"
)

// Extensions are those of the files that can be read, with spaces between them.
const Extensions = ".json .xml .csv .tsv .txt .vbo .gpx .tcx .kml .kmz .geojson .gz"

const exportAdvice = "export the road as GPX, KML, GeoJSON, CSV or TORCS XML"

// decodeFile reads a track in any format.
func decodeFile(path string, data []byte) (tracks.Track, error) {
	source, err := decodeSource(path, data)
	if err != nil {
		return tracks.Track{}, err
	}
	t, _, err := source.build(1)
	return t, err
}

// decodeSource reads a file in any format. The content says which, and the extension only where that is unclear.
func decodeSource(path string, data []byte) (Source, error) {
	data, err := unpack(data)
	if err != nil {
		return Source{}, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		// Older programs write Latin-1, of which this is a superset. It has a character for any byte.
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	if err := checkText(text); err != nil {
		return Source{}, err
	}
	path = strings.TrimSuffix(path, ".gz")
	source := Source{Track: tracks.Track{Name: cmp.Or(adapt.Text(stem(path), tracks.MaxNameRunes), "unnamed")}}
	start, extension := bytes.TrimSpace(text), strings.ToLower(filepath.Ext(path))
	likeJSON := len(start) == 0 || strings.ContainsRune("{[/", rune(start[0]))
	switch {
	case table.IsVBO(text):
		return source.withLine(table.Decode(text))
	case likeJSON && gps.IsGeoJSON(text):
		return source.withLine(gps.DecodeGeoJSON(text))
	case likeJSON:
	case start[0] == '<':
		return source.withXML(text)
	case extension == ".csv" || table.Recognise(text):
		return source.withLine(table.Decode(text))
	case extension == ".xml":
		return source.withXML(text)
	case extension != ".json" && extension != "":
		return source, errors.New("this text is in no format of track, and holds no table of places; " + exportAdvice)
	}
	source.Track, err = format.Decode(data)
	return source, err
}

func (s Source) withLine(line centreline.Line, err error) (Source, error) {
	s.Line = &line
	// A circuit that is traced from a map is published as a file for each edge.
	if edge := edgeName.FindStringSubmatch(s.Track.Name); edge != nil && line.Traced {
		side := strings.ToLower(edge[1])
		line.Changes.Add("took the line for the %s edge, as the file's name says", side)
		for i := range line.Points {
			line.Points[i].MiddleM = map[string]float64{"left": 1, "right": -1}[side] * centreline.DefaultWidthM / 2
		}
	}
	return s, err
}

var edgeName = regexp.MustCompile(`(?i)[_-](left|right)(_|$)`)

// firstElement passes over comments, and a declaration with any entities in it.
var firstElement = regexp.MustCompile(`\A(?s:\s|<\?.*?\?>|<!--.*?-->|<![A-Z][^>]*>|\]\s*>)*<(?:\w+:)?(\w+)`)

func (s Source) withXML(text []byte) (Source, error) {
	var root string
	if match := firstElement.FindSubmatch(text[:min(len(text), headBytes)]); match != nil {
		root = string(match[1])
	}
	switch {
	case gps.IsXMLRoot(root):
		return s.withLine(gps.DecodeXML(text))
	case root == "osm":
		return s, errors.New("this is a map from OpenStreetMap, and not one road; " + exportAdvice)
	case slices.Contains([]string{"java", "qgis", "project"}, strings.ToLower(root)) || strings.HasSuffix(s.Track.Name, ".prj") && root != "params":
		return s, errors.New("this is an editor's project file, and not a track; open the track that the editor exports")
	case root != "" && root != "params":
		return s, fmt.Errorf("this XML starts with %.40q, and is no format of track; if it is an editor's project file, %s", root, exportAdvice)
	}
	var changes adapt.Changes
	t, err := torcs.Decode(text, s.Track.Name, &changes)
	return Source{Track: t, Changes: changes}, err
}

// headBytes is how much of a file tells its kind.
const headBytes = 64 << 10

var nmeaSentence = regexp.MustCompile(`(?m)^\$G[A-Z](GGA|RMC),`)

// checkText names the kinds of file that would otherwise be taken for a broken track.
func checkText(text []byte) error {
	head := text[:min(len(text), headBytes)]
	switch {
	case bytes.Contains(head[:min(len(head), 16)], []byte(".FIT")):
		return errors.New("this is a binary FIT file; export the activity as GPX or TCX")
	case bytes.ContainsFunc(bytes.TrimRight(head, "\x00"), func(r rune) bool { return r < '\a' }):
		return errors.New("this is a binary file, or UTF-16 with no byte order mark; " + exportAdvice + ", in UTF-8")
	case nmeaSentence.Match(head):
		return errors.New("this is a receiver's raw NMEA log; convert it to GPX")
	}
	return nil
}

// unpack returns the content of a gzip file, or the KML in a KMZ. It returns any other file as it is.
func unpack(data []byte) ([]byte, error) {
	var content io.Reader
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(bytes.NewReader(data))
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		var archive *zip.Reader
		if archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data))); err != nil {
			break
		}
		i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(filepath.Ext(f.Name), ".kml") })
		if i < 0 {
			return nil, errors.New("this is a binary archive or a spreadsheet, with no KML in it; unpack it, or save it as CSV")
		}
		content, err = archive.File[i].Open()
	default:
		return data, nil
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(content, MaxImportBytes+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the packed file is damaged (%w); fetch or save it again", err)
	case len(data) > MaxImportBytes:
		return nil, fmt.Errorf("unpacked, it is larger than the limit of %d bytes", MaxImportBytes)
	}
	return data, nil
}
