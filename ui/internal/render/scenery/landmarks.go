package scenery

import (
	"strings"

	"ghostline/ui/internal/render/landmark"
)

// maxLandmarks is how many of a track's named stretches get one.
const maxLandmarks = 64

// namesake is what stands beside a stretch whose name has one of some words in it.
type namesake struct {
	words string // with commas between them
	build func(v verge)
}

// namesakes lists the landmarks. They follow from the names of a track's segments, so that a track gains one without
// becoming another track to its records. The verge is the outside of a bend.
func namesakes() []namesake {
	return []namesake{
		{"lighthouse", func(v verge) { v.flood(40).opposite().put(landmark.Lighthouse()) }},
		{"causeway", func(v verge) {
			v.flood(26).scatter(landmark.Dinghy(), 3).opposite().flood(26).scatter(landmark.Dinghy(), 2)
		}},
		{"harbour,quay", func(v verge) { v.opposite().flood(24).row(landmark.Trawler(), 12) }},
		{"stacks", func(v verge) { v.flood(30).scatter(landmark.SeaStack(), 7) }},
		{"wreck", func(v verge) { v.flood(30).put(landmark.Wreck()) }},
		{"huts", func(v verge) { v.flood(30).scatter(landmark.Dinghy(), 3).opposite().row(landmark.Hut(), 5) }},
		{"boathouse,lifeboat,millpond", func(v verge) { v.put(landmark.Barn()).opposite().flood(22).scatter(landmark.Dinghy(), 3) }},
		{"lake,lakeside,weir", func(v verge) { v.longer(50).flood(36).scatter(landmark.Dinghy(), 7) }},
		{"pit,crater,waterfall", func(v verge) { v.opposite().flood(30) }},
		{"flow", func(v verge) { v.flood(12).opposite().flood(12) }},

		{"mill,windmill,snail,horseshoe", func(v verge) { v.opposite().put(landmark.Windmill()).opposite().longer(50).tulips() }},
		{"tulips,underpass", func(v verge) { v.tulips().opposite().tulips() }},
		{"carousel,fair", func(v verge) {
			v.put(landmark.Carousel()).opposite().put(landmark.BigWheel()).put(landmark.Carousel()).row(landmark.Hut(), 9)
		}},
		{"castle,gatehouse", func(v verge) { v.opposite().put(landmark.Castle()) }},
		{"folly,opera", func(v verge) { v.opposite().put(landmark.Rotunda()) }},
		{"orchard", func(v verge) { v.longer(40).plant(landmark.Blossom()).opposite().plant(landmark.Blossom()) }},
		{"meadow,paddock", func(v verge) { v.opposite().put(landmark.Barn()).scatter(landmark.Sheep(), 22) }},
		{"barn,sawmill", func(v verge) { v.put(landmark.Barn()).opposite().put(landmark.Silo()) }},
		{"pumpkins", func(v verge) { v.longer(20).scatter(landmark.Pumpkin(), 24).opposite().scatter(landmark.Pumpkin(), 24) }},
		{"chapel", func(v verge) { v.opposite().put(landmark.Chapel()) }},
		{"chalets,ladder,cornice", func(v verge) { v.row(landmark.Chalet(), 13) }},
		{"clock", func(v verge) { v.opposite().put(landmark.ClockTower()) }},
		{"fountain", func(v verge) { v.put(landmark.Fountain()) }},
		{"market", func(v verge) { v.row(landmark.Hut(), 5) }},
		{"station", func(v verge) { v.row(landmark.Carriage(), 5.5) }},
		{"viaduct", verge.viaduct},
		{"bowl,turn one", func(v verge) { v.row(landmark.Grandstand(), 6.8) }},
		{"dogleg", func(v verge) { v.put(landmark.WaterTower()).opposite().row(landmark.OilPump(), 28) }},

		{"runway", func(v verge) { v.runway().row(landmark.Plane(), 60) }},
		{"apron", func(v verge) { v.row(landmark.Plane(), 14).opposite().put(landmark.Airliner()) }},
		{"airliner", func(v verge) { v.opposite().put(landmark.Airliner()) }},
		{"hangars", func(v verge) { v.longer(20).row(landmark.Hangar(), 12) }},
		{"control tower", func(v verge) { v.opposite().put(landmark.ControlTower()) }},
		{"radar,observatory", func(v verge) { v.opposite().put(landmark.Dome()) }},
		{"balloons", func(v verge) { v.opposite().row(landmark.Balloon(), 30) }},

		{"mine", func(v verge) { v.opposite().put(landmark.Headframe()) }},
		{"mesa,rattler,gulch,scree,creek", func(v verge) { v.scatter(landmark.Stack(), 6).opposite().put(landmark.Stack()) }},
		{"silos", func(v verge) { v.row(landmark.Silo(), 7) }},
		{"conveyor,crusher", func(v verge) { v.row(landmark.Conveyor(), 30) }},
		{"excavator", func(v verge) {
			v.put(landmark.Excavator()).opposite().put(landmark.Excavator()).opposite().scatter(landmark.Heap(), 3)
		}},
		{"trucks", func(v verge) { v.row(landmark.DumpTruck(), 14) }},
		{"heaps", func(v verge) { v.scatter(landmark.Heap(), 7) }},

		{"igloos", func(v verge) { v.opposite().scatter(landmark.Igloo(), 9) }},
		{"icebreaker", func(v verge) { v.flood(24).put(landmark.Icebreaker()).opposite().flood(24).put(landmark.Iceberg()) }},
		{"penguins", func(v verge) { v.opposite().scatter(landmark.Penguin(), 36) }},
		{"icebergs", func(v verge) { v.longer(30).row(landmark.Iceberg(), 13).opposite().row(landmark.Iceberg(), 13) }},
		{"base", func(v verge) { v.opposite().put(landmark.Dome()).row(landmark.Cabin(), 16) }},
		{"basalt", func(v verge) { v.row(landmark.Basalt(), 12).opposite().row(landmark.Basalt(), 16) }},
		{"geysers", func(v verge) { v.longer(30).scatter(landmark.Geyser(), 5).opposite().scatter(landmark.Geyser(), 4) }},
	}
}

// namesakeOf returns what a segment of that name gets, or nil.
func namesakeOf(name string, list []namesake) func(verge) {
	name = " " + strings.ToLower(name) + " "
	for _, n := range list {
		for word := range strings.SplitSeq(n.words, ",") {
			if strings.Contains(name, " "+word+" ") {
				return n.build
			}
		}
	}
	return nil
}

// raiseLandmarks builds what the track's stretches are named after.
func (b *builder) raiseLandmarks() {
	list, raised := namesakes(), 0
	for i := range b.Course.Track.Segments {
		name := b.Course.Track.Segments[i].Name
		if name == "" || raised == maxLandmarks {
			continue
		}
		if build := namesakeOf(name, list); build != nil {
			build(b.outsideOf(i))
			raised++
		}
	}
}
