// Package csvtext keeps people's text from running as a formula when a table is opened in a spreadsheet.
package csvtext

import "regexp"

// A cell starts where the text does. It also starts after a separator or a line break, in a spreadsheet that expects
// another separator than the file has. An apostrophe there is marked as well, so that the marks can be undone.
var formulaStart = regexp.MustCompile(`^()(\t|\r|[\s\p{Z}]*['=+\-@#＝＋－＠])|([;,\t\r\n])(['=+\-@＝＋－＠])`)

// Inert puts an apostrophe wherever a formula could start.
func Inert(text string) string { return formulaStart.ReplaceAllString(text, "$1$3'$2$4") }
