package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ghostline/tracks"
)

// Encode writes a track with one segment on each line. Decode gives back any valid track bit for bit.
func Encode(t tracks.Track) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"version\": %d,\n  \"name\": %s,\n", versionOf(&t), quote(t.Name))
	if t.Description != "" {
		fmt.Fprintf(&out, "  \"description\": %s,\n", quote(t.Description))
	}
	if t.Theme != "" {
		fmt.Fprintf(&out, "  \"theme\": %s,\n", quote(t.Theme))
	}
	fmt.Fprintf(&out, "  \"closed\": %t,\n", t.Closed)
	if t.Pit != nil {
		fmt.Fprintf(&out, "  \"pit\": %s,\n", pitOf(t.Pit))
	}
	if t.City != nil {
		fmt.Fprintf(&out, "  \"city\": %s,\n", cityOf(t.City))
	}
	defaults := commonRoad(t.Segments)
	fmt.Fprintf(&out, "  \"defaults\": %s,\n  \"segments\": [", defaults.except(road{}))
	for i := range t.Segments {
		if i > 0 {
			out.WriteByte(',')
		}
		s := &t.Segments[i]
		fmt.Fprintf(&out, "\n    %s", append(planOf(s), roadOf(s).except(defaults)...))
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// member is a key and its value, already in JSON. Values are compared as text, which tells any two floats apart.
type member struct{ key, value string }

type object []member

func (o object) String() string {
	parts := make([]string, len(o))
	for i, m := range o {
		parts[i] = `"` + m.key + `": ` + m.value
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func (o object) except(defaults object) object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return slices.Contains(defaults, m) })
}

func numberMember(key string, value float64) member {
	return member{key, strconv.FormatFloat(value, 'g', -1, 64)}
}

func wordMember[T ~uint8](key string, words vocabulary, value T) member {
	return member{key, `"` + words.word(int(value)) + `"`}
}

// quote leaves & and < readable, which json.Marshal does not.
func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a Builder always accepts it
	return strings.TrimSuffix(out.String(), "\n")
}

// planOf returns the members that never come from the defaults.
func planOf(s *tracks.Segment) object {
	var o object
	if s.Name != "" {
		o = append(o, member{"name", quote(s.Name)})
	}
	o = append(o, wordMember("shape", shapeWords, s.Shape))
	if s.Shape == tracks.Straight {
		o = append(o, numberMember("length_m", s.LengthM))
	} else {
		turn := turnRight
		if s.TurnDeg < 0 {
			turn = turnLeft
		}
		o = append(o, wordMember("turn", turnWords, turn),
			numberMember("angle_deg", math.Abs(s.TurnDeg)), numberMember("radius_m", s.RadiusM))
	}
	if s.Shape == tracks.Spiral {
		o = append(o, numberMember("end_radius_m", s.EndRadiusM))
	}
	if s.EndWidthM != s.WidthM {
		o = append(o, numberMember("end_width_m", s.EndWidthM))
	}
	return o
}

// road is the members that may come from the defaults.
type road struct{ middle, left, right object }

func roadOf(s *tracks.Segment) road {
	side := func(side tracks.Side) object {
		return object{
			numberMember("kerb_m", side.KerbM), numberMember("run_off_m", side.RunOffM),
			wordMember("surface", surfaceWords, side.RunOff), wordMember("barrier", barrierWords, side.Barrier),
		}
	}
	return road{object{
		numberMember("width_m", s.WidthM), numberMember("slope_pct", s.SlopePct),
		numberMember("bank_deg", s.BankDeg), wordMember("surface", surfaceWords, s.Surface),
	}, side(s.Left), side(s.Right)}
}

// except returns what differs from the defaults, with what both sides share written once.
func (r road) except(defaults road) object {
	left, right := r.left.except(defaults.left), r.right.except(defaults.right)
	both := left.except(left.except(right))
	o := r.middle.except(defaults.middle)
	for _, side := range []struct {
		key     string
		members object
	}{{"sides", both}, {"left", left.except(both)}, {"right", right.except(both)}} {
		if len(side.members) > 0 {
			o = append(o, member{side.key, side.members.String()})
		}
	}
	return o
}

// commonRoad returns the commonest value of each key.
func commonRoad(segments []tracks.Segment) road {
	var middles, lefts, rights []object
	for i := range segments {
		r := roadOf(&segments[i])
		middles, lefts, rights = append(middles, r.middle), append(lefts, r.left), append(rights, r.right)
	}
	return road{commonest(middles), commonest(lefts), commonest(rights)}
}

// commonest takes objects that have the same keys in the same order.
func commonest(objects []object) object {
	var best object
	counts := map[member]int{}
	for _, o := range objects {
		if best == nil {
			best = slices.Clone(o)
		}
		for i, m := range o {
			if counts[m]++; counts[m] > counts[best[i]] {
				best[i] = m
			}
		}
	}
	return best
}
