package format

import (
	"fmt"
	"strings"
)

// The words of the format. Each list is in the order of the constants that it names.
const (
	shapeWords   vocabulary = "straight arc spiral"
	turnWords    vocabulary = "left right"
	surfaceWords vocabulary = "asphalt concrete kerb dirt gravel grass sand snow"
	barrierWords vocabulary = "rail wall tyres fence"

	trackKeys   vocabulary = "version name description theme closed pit city defaults segments"
	cityKeys    vocabulary = "seed size x_m y_m heading_deg"
	pitKeys     vocabulary = "side width_m limit_kph entry_m limit_start_m limit_end_m exit_m"
	sideKeys    vocabulary = "kerb_m run_off_m surface barrier"
	roadKeys    vocabulary = "width_m slope_pct bank_deg surface sides left right"
	planKeys    vocabulary = "length_m turn angle_deg radius_m end_radius_m"
	segmentKeys            = "name shape " + planKeys + " end_width_m " + roadKeys
)

// The places in turnWords.
const turnLeft, turnRight uint8 = 0, 1

// vocabulary is a list of words with spaces between them.
type vocabulary string

func (v vocabulary) words() []string { return strings.Fields(string(v)) }

// index returns the place of a word in the list, or -1.
func (v vocabulary) index(word string) int {
	i := 0
	for known := range strings.FieldsSeq(string(v)) {
		if known == word {
			return i
		}
		i++
	}
	return -1
}

// word returns the word at a place in the list. One beyond it gives a word that Decode refuses.
func (v vocabulary) word(i int) string {
	if words := v.words(); i < len(words) {
		return words[i]
	}
	return "unknown"
}

func (v vocabulary) String() string { return strings.Join(v.words(), ", ") }

// advice says what to write in place of an unknown word: the nearest known one, or else all of them.
func (v vocabulary) advice(unknown string) string {
	unknown = strings.ToLower(clip(unknown))
	nearest, least := "", min(3, len(unknown))
	for _, known := range v.words() {
		stem := known[:max(strings.LastIndex(known, "_"), 0)] // people leave out the unit
		if edits := min(editDistance(unknown, known), editDistance(unknown, stem)); edits < least {
			nearest, least = known, edits
		}
	}
	if nearest == "" {
		return "use one of " + v.String()
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// clip shortens a file's text for a message.
func clip(text string) string { return fmt.Sprintf("%.40s", text) }
