package tracks

// The first six tracks. Records and replays are filed under a hash of each, so not a number or a name here may change.

func parkland() []Segment {
	l := layout{widthM: tileWidthM, verge: StraightTile(1).Left, kerbM: 1}
	l.straight(170)
	l.right(120, tight).named("Gatehouse").trap(Gravel)
	l.straight(30).rise(1)
	l.left(90, open).named("Orchard").banked(4).rise(2)
	l.straight(115).rise(3)
	l.right(150, tight).named("Folly").trap(Gravel).banked(3)
	l.straight(150).rise(-3)
	l.right(30, sweeping).named("Lakeside").banked(4).rise(-2)
	l.straight(190).rise(-3)
	l.left(90, tight).named("Boathouse").trap(Sand)
	l.straight(50)
	l.right(150, medium).named("Paddock").trap(Gravel).banked(5).rise(1)
	l.straight(50).rise(1)
	l.right(45, open).named("Long Meadow").banked(4)
	l.right(45, sweeping).banked(3)
	l.straight(120)
	return l.loop()
}

func speedway() []Segment {
	l := layout{widthM: 20, verge: Side{RunOffM: 2, RunOff: Concrete, Barrier: Wall}}
	l.straight(160)
	l.left(15, sweeping).named("Turn One").banked(6)
	l.left(120, open).banked(12)
	l.left(15, sweeping).banked(6)
	l.straight(220)
	l.left(75, sweeping).named("Dogleg").banked(10)
	l.straight(60)
	l.left(15, sweeping).named("The Bowl").banked(9)
	l.left(105, fast).banked(18)
	l.left(15, sweeping).banked(9)
	l.straight(130)
	return l.loop()
}

func flyover() []Segment {
	l := layout{widthM: 13, verge: Side{RunOffM: 3, RunOff: Grass, Barrier: Fence}, kerbM: 1}
	l.straight(150)
	l.right(45, fast).named("Snail")
	l.right(90, slow).trap(Gravel)
	l.straight(270).named("Underpass")
	l.left(75, open).named("Mill").banked(5)
	l.straight(50).rise(1)
	l.left(105, tight).named("Weir").trap(Gravel)
	l.straight(40).rise(1)
	l.right(45, medium).rise(1)
	l.straight(30).rise(1)
	l.left(135, medium).named("Carousel").banked(8).rise(4.5)
	l.straight(40).rise(1)
	l.verge, l.surface = Side{RunOffM: 1.5, RunOff: Concrete, Barrier: Wall}, Concrete
	l.straight(120).named("Bridge")
	l.verge, l.surface = Side{RunOffM: 3, RunOff: Grass, Barrier: Fence}, Asphalt
	l.straight(40).rise(-2.5)
	l.left(60, open).rise(-4)
	l.straight(70).rise(-3)
	l.right(195, slow).named("Horseshoe").trap(Sand).banked(4)
	l.straight(130)
	return l.loop()
}

func summit() []Segment {
	l := layout{widthM: 11, verge: Side{RunOffM: 2.5, RunOff: Grass}, kerbM: 0.8}
	l.straight(130)
	l.left(45, open).rise(2)
	l.straight(40).rise(3)
	l.left(120, tight).named("Chapel").trap(Gravel).rise(2)
	l.straight(110).rise(9)
	l.right(165, hairpin).named("First Ladder").tyres().banked(5).rise(2)
	l.straight(50).rise(4)
	l.left(30, open).rise(2)
	l.straight(40).rise(3)
	l.left(165, hairpin).named("Second Ladder").tyres().banked(5).rise(2)
	l.verge.RunOff = Snow
	l.straight(50).rise(3)
	l.right(45, open).rise(2)
	l.surface = Snow
	l.straight(40).named("The Pass")
	l.surface = Asphalt
	l.straight(40).rise(-1)
	l.left(75, medium).named("Cornice").tyres().banked(6).rise(-4)
	l.verge.RunOff = Grass
	l.straight(70).rise(-6)
	l.right(30, fast).rise(-4)
	l.left(105, slow).named("Waterfall").trap(Gravel).banked(5).rise(-4)
	l.straight(50).rise(-3)
	l.right(60, medium).rise(-5)
	l.straight(40).rise(-3)
	l.left(120, slow).named("Sawmill").trap(Gravel).rise(-4)
	l.straight(120)
	return l.loop()
}

func canyon() []Segment {
	l := layout{widthM: 15, surface: Dirt, verge: Side{RunOffM: 3, RunOff: Sand, Barrier: Fence}}
	l.straight(135)
	l.right(75, medium).named("Dry Creek").banked(6).rise(-2)
	l.left(60, medium).rise(-2)
	l.straight(30).rise(-1)
	l.right(150, slow).named("Rattler").trap(Sand).banked(8)
	l.surface = Gravel
	l.straight(70).rise(3)
	l.left(75, medium).named("Scree").rise(4)
	l.right(120, medium).named("Mesa").banked(8).rise(3)
	l.straight(50).rise(-1)
	l.surface = Dirt
	l.right(45, open).rise(-2)
	l.left(105, slow).named("Gulch").trap(Sand).rise(-3)
	l.straight(30).rise(-1)
	l.right(135, slow).named("Old Mine").tyres().banked(8)
	l.straight(90).rise(2)
	l.right(75, open).banked(6)
	l.straight(110)
	return l.loop()
}

func downtown() []Segment {
	l := layout{widthM: 10, verge: Side{RunOffM: 1, RunOff: Concrete, Barrier: Wall}, kerbM: 0.6}
	l.straight(150)
	l.left(90, hairpin).named("Bank Corner").outside(6, Concrete)
	l.straight(80).rise(3)
	l.left(90, tight).named("Opera").tyres()
	l.straight(50).rise(1)
	l.right(90, hairpin).named("Market").tyres()
	l.straight(70).rise(2)
	l.left(135, hairpin).named("Clock Tower").outside(6, Concrete)
	l.straight(70).rise(-2)
	l.right(45, open).rise(-1)
	l.straight(110).rise(-3)
	l.left(90, tight).named("Station").outside(6, Concrete)
	l.straight(50)
	l.left(60, tight).named("Fountain").tyres()
	l.straight(15)
	l.right(60, tight).tyres()
	l.straight(40)
	l.left(90, slow).named("Quay").tyres()
	l.straight(140)
	return l.loop()
}
