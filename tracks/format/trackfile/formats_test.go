package trackfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// The oval is two straights of 300 m and two half circles of radius 50 m, driven anticlockwise.
const ovalM = 600 + 100*math.Pi

// oval returns metres east and north at a distance from the middle of its southern straight, moved to its left.
func oval(alongM, leftM float64) (x, y float64) {
	alongM = math.Mod(alongM+150+ovalM, ovalM)
	half := math.Floor(alongM / (ovalM / 2))
	alongM -= half * ovalM / 2
	angle := max(alongM-300, 0) / 50
	x, y = min(alongM, 300)-150+(50-leftM)*math.Sin(angle), -(50-leftM)*math.Cos(angle)
	return x * (1 - 2*half), y * (1 - 2*half)
}

// rowsOf writes a row for each 10 m of the oval between two distances.
func rowsOf(fromM, toM float64, row func(alongM float64) string) string {
	var text strings.Builder
	for atM := fromM; atM < toM; atM += 10 {
		text.WriteString(row(atM))
	}
	return text.String()
}

// places writes part of the oval south and west of the globe's origin. The pattern is given the latitude, the
// longitude and the height.
func places(pattern string, fromM, toM float64) string {
	return rowsOf(fromM, toM, func(alongM float64) string {
		lat, lon := degreesAt(alongM)
		return fmt.Sprintf(pattern+"%.0[3]s", fmt.Sprintf("%.7f", lat), fmt.Sprintf("%.7f", lon), fmt.Sprintf("%.1f", 500+5*math.Sin(2*math.Pi*alongM/ovalM)))
	})
}

func degreesAt(alongM float64) (latitude, longitude float64) {
	x, y := oval(alongM, 0)
	return -45 + y/111132, -70 + x/78847
}

func metres(pattern string, fromM, toM, leftM float64) string {
	return rowsOf(fromM, toM, func(alongM float64) string {
		x, y := oval(alongM, leftM)
		return fmt.Sprintf(pattern, x, y)
	})
}

func imported(t *testing.T, name, text string) (tracks.Track, string) {
	t.Helper()
	source, err := decodeSource(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	track, changes, err := source.build(1)
	if err != nil {
		t.Fatal(err)
	}
	return track, strings.Join(changes, "; ")
}

func checkOval(t *testing.T, got tracks.Track) {
	t.Helper()
	if turnDeg := geom.Degrees(got.End().Heading); !got.Meets() || math.Abs(got.Length()/ovalM-1) > 0.002 || math.Abs(turnDeg+360) > 1 {
		t.Errorf("closed %v, %.1f m, turning %.0f degrees", got.Meets(), got.Length(), turnDeg)
	}
}

func zipped(name, text string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	w, _ := archive.Create(name)
	_, _ = w.Write([]byte(text))
	_ = archive.Close()
	return packed.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

const (
	gpxPoint  = `<trkpt lat="%[1]s" lon="%[2]s"><ele>%[3]s</ele></trkpt>` + "\n"
	kmlPoint  = "%[2]s,%[1]s,%[3]s\n"
	jsonPoint = ",[%[2]s,%[1]s,%[3]s]"
)

func kmlLine(coordinates string) string {
	return "<Placemark><LineString><coordinates>" + coordinates + "</coordinates></LineString></Placemark>"
}

func jsonLine(fromM, toM float64) string { return "[" + places(jsonPoint, fromM, toM)[1:] + "]" }

func feature(kind, coordinates string) string {
	return `{"type":"Feature","id":{},"properties":[],"geometry":{"type":"` + kind + `","coordinates":` + coordinates + `}}`
}

func TestEveryFormOfAGPSLineGivesTheSameTrack(t *testing.T) {
	all := func(pattern string) string { return places(pattern, 0, ovalM) }
	gpx, kml := "<gpx><trk><trkseg>"+all(gpxPoint)+"</trkseg></trk></gpx>", "<kml><Document>"+kmlLine(all(kmlPoint))+"</Document></kml>"
	want, _ := imported(t, "a.gpx", gpx)
	checkOval(t, want)
	if course, _ := tracks.Compile(want); math.Abs(course.At(ovalM/4).HeightM-5) > 0.5 {
		t.Errorf("the top of the hill is at %.1f m", course.At(ovalM/4).HeightM)
	}
	for name, text := range map[string]string{
		"waypoints": `<?xml version="1.0" encoding="ISO-8859-1"?><!-- <kml> --><gpx><wpt lat="1" lon="2"><name>A & B&nbsp;</name></wpt>` + gpx[5:],
		"segments":  "<gpx><trk><trkseg>" + places(gpxPoint, 0, 400) + "</trkseg><trkseg>" + places(gpxPoint, 400, ovalM) + "</trkseg></trk></gpx>",
		"tracks":    "<gpx><trk>" + places(gpxPoint, 0, 200) + "</trk><trk>" + places(gpxPoint, 200, ovalM) + "</trk></gpx>",
		"route":     "<gpx><rte>" + strings.ReplaceAll(all(gpxPoint), "trkpt", "rtept") + "</rte></gpx>",
		"no fix":    strings.Replace(gpx, "<trkseg>", `<trkseg><trkpt lat="0" lon="0"/>`, 1),
		"gzip":      gzipped(gpx),
		"tcx": "<TrainingCenterDatabase><Track><Trackpoint/>" + all("<Trackpoint><Position><LatitudeDegrees>%[1]s</LatitudeDegrees><LongitudeDegrees>%[2]s"+
			"</LongitudeDegrees></Position><AltitudeMeters>%[3]s</AltitudeMeters></Trackpoint>") + "</Track></TrainingCenterDatabase>",
		"kml":        kml,
		"kmz":        zipped("doc.kml", kml),
		"kml spaces": "<kml>" + kmlLine(all("%[2]s  %[1]s %[3]s ")) + "</kml>",
		"kml padded": "<kml>" + kmlLine(all("%[2]s, %[1]s, %[3]s ")) + "<Point><coordinates>1,2</coordinates></Point></kml>",
		"kml track":  "<kml><gx:Track>" + all("<gx:coord>%[2]s %[1]s %[3]s</gx:coord>") + "</gx:Track></kml>",
		"kml ring":   "<kml><LinearRing><coordinates>" + all(kmlPoint) + places(kmlPoint, 0, 1) + "</coordinates></LinearRing></kml>",
		"geometry":   `{"type":"LineString","coordinates":` + jsonLine(0, ovalM) + `}`,
		"polygon":    feature("Polygon", "["+jsonLine(0, ovalM)+"]"),
		"features": `{"type":"FeatureCollection","features":[` + feature("Point", "[1,2]") + `,{"type":"Feature","geometry":null},` +
			feature("LineString", "[[-70,-45.01],[-70.001,-45.01]]") + "," + feature("LineString", jsonLine(0, ovalM)) + "]}",
		"ways":           feature("MultiLineString", "["+jsonLine(0, 410)+","+jsonLine(700, ovalM)+","+jsonLine(400, 710)+"]"),
		"decimal commas": strings.ReplaceAll("Lon;Lat;Elevation\n"+all("%[2]s;%[1]s;%[3]s\n"), ".", ","),
		"hemispheres":    "LATITUDE N/S,LONGITUDE E/W,HEIGHT\n" + strings.ReplaceAll(all("%[1]sS,%[2]sW,%[3]s\n"), "-", ""),
		"x and y":        "X,Y,ele\n" + all("%[2]s,%[1]s,%[3]s\n"),
		"RaceChrono": "This file is created using RaceChrono v9\nFormat,3\nCreated,22/02/2026,10:00\n\ntimestamp,altitude,latitude,longitude,lateral_acc\n" +
			"unix time,m,deg,deg,G\n,100: gps,100: gps,100: gps,calc\n" + all("17,%[3]s,%[1]s,%[2]s,0.1\n17,,,,0.2\n"),
		"AiM": `"Format","AiM CSV File"` + "\n\"Beacon Markers\",\"61.2\",\"122.9\"\n\n" + `"Time","Lat","GPS Latitude","GPS Longitude","GPS Altitude"` +
			"\n" + `"s","g","deg","deg","m"` + "\n\n" + all(`"1","0.3","%[1]s","%[2]s","%[3]s"`+"\n"),
		"TrackAddict": "# RaceRender Data: TrackAddict\n# End Point: 34.87, -118.26  @ -1.00 deg\n" + `"Time","Latitude","Longitude","Altitude (m)","Altitude (ft)","Accel X","Accel Y"` +
			"\n" + all("0,%[1]s,%[2]s,%[3]s,9,0,0\n0,%[1]s,%[2]s,%[3]s,9,1,1\n# Lap 1: 00:01:07\n") + "0,-45.",
	} {
		t.Run(name, func(t *testing.T) {
			if got, _ := imported(t, "a.txt", text); !reflect.DeepEqual(got, want) {
				t.Errorf("got another track: %.1f m in %d segments, for %.1f m in %d", got.Length(), len(got.Segments), want.Length(), len(want.Segments))
			}
		})
	}
}

func TestTheOvalIsFoundHoweverItWasMeasured(t *testing.T) {
	const xy = "%.2f,%.2f\n"
	edges := func(pattern string, askewM float64) string {
		return rowsOf(0, ovalM, func(alongM float64) string {
			leftX, leftY := oval(alongM+askewM, 4)
			rightX, rightY := oval(alongM, -4)
			return fmt.Sprintf(pattern, leftX, leftY, rightX, rightY, -leftY, -rightY)
		})
	}
	const bothEdges = "%.2[1]f,%.2[2]f,%.2[3]f,%.2[4]f"
	// A logger may give each angle's size, and its hemisphere in another column.
	unsigned := func(latitude, longitude float64, pattern string) string {
		return rowsOf(0, ovalM, func(alongM float64) string {
			lat, lon := receiver{latitude: latitude, longitude: longitude}.degrees(oval(alongM, 0))
			return fmt.Sprintf(pattern, math.Abs(lat), math.Abs(lon))
		})
	}
	vbo := rowsOf(0, 2.5*ovalM, func(alongM float64) string {
		lat, lon := degreesAt(alongM)
		return fmt.Sprintf("009 101500.10 %+012.6f %+012.6f 080.1 +0100.0 \n", 60*lat, -60*lon)
	})
	cones := strings.SplitAfter(metres("blue,"+xy, 0, ovalM, 3.5)+metres("yellow,"+xy, 3, ovalM, -3.5)+"big_orange,0,0\n", "\n")
	slices.Sort(cones)
	for name, c := range map[string]struct {
		text   string
		widthM float64
		change string
	}{
		"a long last step": {metres(xy, 0, ovalM-150, 0) + metres(xy, 0, 1, 0), 12, ""},
		"from the pits":    {metres(xy, -100, -40, -25) + metres(xy, 0, ovalM+100, 0), 12, "kept one lap"},
		"a lap in the pits": {
			metres(xy, 200, ovalM-100, 0) + metres(xy, ovalM-60, ovalM+60, -25) + metres(xy, ovalM+100, 3*ovalM+300, 0), 12, "kept one lap",
		},
		"put back in the pits":     {metres(xy, 0, 250, 0) + metres(xy, 0, ovalM+100, 0), 12, "beyond a leap"},
		"out of a garage":          {"20,-80\n20,-70\n20,-60\n" + metres(xy, 30, ovalM, 0), 12, "closed a gap"},
		"laps side by side":        {metres(xy, 0, ovalM, 0) + metres(xy, ovalM, ovalM+100, 6), 12, "kept one lap"},
		"stopping short":           {metres(xy, 0, ovalM-20, 0), 12, "closed a gap of 24 m"},
		"wild points":              {"9000,0\n" + metres(xy, 0, 100, 0) + "90,-400\n" + metres(xy, 100, ovalM, 0), 12, "dropped 2 points"},
		"edges":                    {"left_border_x,left_border_y,right_border_x,right_border_y,pos_x,pos_y\n" + edges(bothEdges+",%.2[1]f,%.2[2]f\n", 0), 8, ""},
		"edges askew":              {"xl,yl,xr,yr\n" + edges(bothEdges+"\n", 5), 8, ""},
		"edges with y up":          {"left_x,left_y,left_z,right_x,right_y,right_z\n" + edges("%.2[1]f,3,%.2[5]f,%.2[3]f,3,%.2[6]f\n", 0), 8, "took y for the height"},
		"half widths":              {"x,y,half_width\n" + metres("%.2f,%.2f,4\n", 0, ovalM, 0), 8, ""},
		"degrees with widths":      {"lat,lon,lane_width\n" + places("%[1]s,%[2]s,8\n", 0, ovalM), 8, ""},
		"degrees with watts":       {"lat,lon,W\n" + places("%[1]s,%[2]s,250\n", 0, ovalM), 12, "dropped the widths"},
		"south":                    {"LATITUDE,N/S,LONGITUDE,E/W\n" + unsigned(-33, 151, "%.7f,S,%.7f,E\n"), 12, ""},
		"west":                     {"lat,lat_ref,lon,lon_ref\n" + unsigned(40, -80, "%.7f,N,%.7f,W\n"), 12, ""},
		"a device's names":         {"OSD.latitude,OSD.longitude\n" + places("%[1]s,%[2]s\n", 0, ovalM), 12, ""},
		"home and here":            {"home_latitude,home_longitude,latitude,longitude\n" + places("1,2,%[1]s,%[2]s\n", 0, ovalM), 12, ""},
		"x and y, with no fix":     {"x,y\n0,0\n" + unsigned(40, 80, "%.7[2]f,%.7[1]f\n"), 12, "column 2 for the latitude"},
		"cones, unnamed":           {metres("blue,%.2f,%.2f,0\n", 0, ovalM, 3.5) + metres("yellow,%.2f,%.2f,0\n", 0, ovalM, -3.5), 7, "cones"},
		"stopping on the straight": {"lat,lon\n" + places("%[1]s,%[2]s\n", 40, ovalM-20), 12, "closed a gap"},
		"cones":                    {"tag,x,y\n" + strings.Join(cones, ""), 7, "cones"},
		"flagged cones":            {"X,Y,right,left\n" + metres("%.2f,%.2f,0,1\n", 0, ovalM, 3.5) + metres("%.2f,%.2f,1,0\n", 0, ovalM, -3.5), 7, "cones"},
		"cones in French":          {"type,X,Y,right,left\n" + metres("bleu,%.2f,%.2f,0,1\n", 0, ovalM, 3.5) + metres("jaune,%.2f,%.2f,1,0\n", 0, ovalM, -3.5), 7, "cones"},
		"other sensors":            {"x,y,rpm\n" + metres("%.2f,%.2f,1\n,,2\nNaN,nan,3\n", 0, ovalM, 0), 12, ""},
		"feet":                     {"x,y\nft,ft\n" + rowsOf(0, ovalM, func(m float64) string { x, y := oval(m, 0); return fmt.Sprintf(xy, x/0.3048, y/0.3048) }), 12, ""},
		"y is up":                  {"WorldPositionX,WorldPositionY,WorldPositionZ\n" + strings.ReplaceAll(metres("%.2f,3,-%.2f\n", 0, ovalM, 0), "--", ""), 12, "took y for the height"},
		"y is up, unnamed":         {strings.ReplaceAll(metres("%.2f,0,-%.2f\n", 0, ovalM, 0), "--", ""), 12, "took y for the height"},
		"z is up, unnamed":         {metres("%.2f,%.2f,410\n", 0, ovalM, 0), 12, "third column for the height"},
		"vbo":                      {"[header]\nlatitude\nlongitude\n\n[column names]\nsats time lat long velocity height\n\n[data]\n" + vbo, 12, "kept one lap"},
	} {
		t.Run(name, func(t *testing.T) {
			got, changes := imported(t, "a.csv", c.text)
			checkOval(t, got)
			if course, _ := tracks.Compile(got); math.Abs(course.MeanWidth()-c.widthM) > 0.2 || !strings.Contains(changes, c.change) || c.change == "" && changes != "" {
				t.Errorf("%.1f m wide, with the changes %q", course.MeanWidth(), changes)
			}
		})
	}
}

func TestAnOpenRoadStaysOpen(t *testing.T) {
	for _, radiusM := range []float64{9.5, 40} {
		u := tracks.Track{Name: "U", Segments: []tracks.Segment{tracks.StraightTile(300), tracks.TurnTile(180, radiusM), tracks.StraightTile(300)}}
		data, err := encodeFile("u.csv", u)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{string(data), strings.ReplaceAll(string(data), ",", ";")} {
			if got, _ := imported(t, "u.csv", text); got.Closed || math.Abs(got.Length()/u.Length()-1) > 0.002 {
				t.Errorf("radius %g: closed %v, %.0f m", radiusM, got.Closed, got.Length())
			}
		}
	}
}

func TestSparsePointsRoundAHairpinAreNotWild(t *testing.T) {
	text := "x,y\n"
	for x := -610; x < 600; x += 30 {
		text += fmt.Sprintf("%d,0\n", x)
		if x == -10 {
			text += "-10,48\n20,48\n"
		}
	}
	if _, changes := imported(t, "a.csv", text); strings.Contains(changes, "far from the road") {
		t.Errorf("the changes are %q", changes)
	}
}

func TestHeightsThatNoRoadHasAreDropped(t *testing.T) {
	text := "lat,lon,alt\n" + places("%[1]s,%[2]s,0\n", 0, 300) + places("%[1]s,%[2]s,900\n", 300, 600) + places("%[1]s,%[2]s,0\n", 600, ovalM)
	got, changes := imported(t, "a.csv", text)
	if slices.ContainsFunc(got.Segments, func(s tracks.Segment) bool { return s.SlopePct != 0 }) || !strings.Contains(changes, "dropped the heights") {
		t.Errorf("the changes are %q", changes)
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	model := rowsOf(0, ovalM, func(alongM float64) string {
		x, y := oval(alongM, 0)
		return fmt.Sprintf("%.3f,%.3f,1.1,1.1\n", x/20, y/20)
	})
	for want, text := range map[string]string{
		"a scale model":                  model,
		"m long, with corners too tight": strings.ReplaceAll(model, ",1.1,1.1", ""),
		"in driving order":               strings.Join(slices.Sorted(strings.Lines(metres("%07.2f,%.2f\n", 0, ovalM, 0))), ""),
		"binary file":                    "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"binary FIT":                     "\x0e\x10\x43\x08\x00\x01\x00\x00.FIT\x00",
		"no KML in it":                   zipped("xl/workbook.xml", "<workbook/>"),
		"damaged":                        gzipped(model)[:40],
		"an editor's project file,":      `<?xml version="1.0"?><java version="1.4" class="java.beans.XMLDecoder"></java>`,
		`starts with "html"`:             "<!DOCTYPE html>\n<html></html>",
		"NMEA":                           "$GPRMC,120000.00,A,5114.0000,N,00010.0000,W,10.0,90.0,010124,,,A*6A\n",
		"1 separate place and no":        `<gpx><wpt lat="1" lon="2"/></gpx>`,
		"cut short":                      "<gpx><trk>" + places(gpxPoint, 0, 400),
		`line 2: a latitude or`:          "<gpx><trk>\n" + `<trkpt lat="north" lon="2"/></trk></gpx>`,
		"give both in degrees":           feature("LineString", "[[500000,4600000],[500100,4600000]]"),
		"line 2: this is not JSON":       "{\"type\":\"Feature\",\n}",
		"the cones do not line":          "cone_type,x,y\nblue,0,0\nblue,90,0\nyellow,0,300\nyellow,90,300\n",
		"this lists cones":               "cone_type,x,y\n1,0,0\n2,0,3\n1,5,0\n",
		"VBO counts minutes":             "[column names]\nlat long\n[data]\n" + places("%[1]s %[2]s\n", 0, 300),
		"runs back along itself":         metres("%.2[1]f,0\n", 0, ovalM, 0),
		"none is a road's height":        rowsOf(0, ovalM, func(m float64) string { return fmt.Sprint(m/5, ",", metres("%.2f,%.2f\n", m, m+1, 0)) }),
		"holds no table of places":       "Dear Sir,\n",
		"line 3: the place is \"x\"":     "lat,lon\n45,9\nx,9\n45.1,9\n45.2,9\n",
	} {
		_, err := decodeFile("a.txt", []byte(text))
		checkMessage(t, err, want)
	}
}

func TestALineThatMayBeAModelIsNotResizedInSilence(t *testing.T) {
	_, changes := imported(t, "a.csv", metres("%.2f,%.2f,1.1,1.1\n", 0, ovalM, 0))
	if !strings.Contains(changes, "may be a scale model") {
		t.Errorf("the changes are %q", changes)
	}
	// The bends of this finely drawn line are gentle for a model, and leave no room for a car.
	text := "x,y\n"
	var at geom.Vec
	for alongM := 0.0; alongM < 400; alongM += 0.5 {
		at = at.Along(geom.Dir(1.6*math.Sin(alongM/6.5)), 0.5)
		text += fmt.Sprintf("%.4f,%.4f\n", at.X, at.Y)
	}
	_, err := decodeFile("a.csv", []byte(text))
	checkMessage(t, err, "with no room for a car")
}

// The small roads were made for this project, and lie beside the real tracks.
func TestTheSmallRoadsGiveTheirLengths(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(realTracks(), "..", "roads", "small", "*"))
	if len(files) == 0 {
		t.Skip("set GHOSTLINE_REAL_TRACKS to a folder of real tracks")
	}
	for _, file := range files {
		wantM, scale := ovalM, 1.0
		switch filepath.Base(file) {
		case "cones.csv":
			wantM = 357
		case "tenth-scale.csv":
			wantM, scale = 2726, 10
		case "y-is-up-no-header.csv":
			wantM = 388
		case "blank-end-radius.xml":
			wantM = 715.16
		}
		if got, _, err := Import(file, scale); err != nil || !got.Meets() || math.Abs(got.Length()/wantM-1) > 0.005 || got.End().Heading > 0 {
			t.Errorf("%s: %.1f m, %v", file, got.Length(), err)
		}
	}
}

func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decodeFile(name, data)
		if err != nil {
			checkMessage(t, err, "")
		} else if err := got.Validate(); err != nil {
			t.Error(err)
		}
	})
}

func FuzzGPX(f *testing.F) {
	fuzzFile(f, "a.gpx", "<gpx><trk>"+places(gpxPoint, 0, 300)+"</trk></gpx>")
}

func FuzzKML(f *testing.F) {
	kml := "<kml>" + kmlLine(places(kmlPoint, 0, 300)) + kmlLine("-70 -45 -70.01 -45") + "</kml>"
	fuzzFile(f, "a.kml", kml, zipped("doc.kml", kml), gzipped(kml))
}

func FuzzGeoJSON(f *testing.F) {
	fuzzFile(f, "a.geojson", feature("LineString", jsonLine(0, 300)), feature("MultiPolygon", "[[[[1,1],[1.01,1],[1,1.01]]]]"), feature("MultiPoint", "[[1,2],[]]"))
}

func FuzzTable(f *testing.F) {
	fuzzFile(f, "a.csv", "lat,lon,alt\ndeg,deg,ft\n"+places("%[1]s,%[2]s,%[3]s\n", 0, 300), metres("%.0f,%.0f\n", 0, 2*ovalM, 0),
		"tag,x,y\n"+metres("blue,%.0f,%.0f\n", 0, 300, 2)+metres("yellow,%.0f,%.0f\n", 0, 300, -2))
}
