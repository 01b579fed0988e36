module ghostline/deploy/macsign

go 1.26.2

require github.com/blacktop/go-macho v1.1.297

require github.com/blacktop/go-dwarf v1.1.0 // indirect
