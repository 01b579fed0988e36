package tracks

// The second six tracks. The scenery puts a landmark at a stretch that is named after one.

func headland() []Segment {
	dunes := Side{RunOffM: 3, RunOff: Sand, Barrier: Fence}
	seaWall := Side{RunOffM: 1, RunOff: Concrete, Barrier: Wall}
	l := layout{widthM: 13, verge: dunes, kerbM: 1}
	l.straight(120)
	l.left(75, medium).named("Harbour").trap(Sand)
	l.verge, l.surface = seaWall, Concrete
	l.taper(40, 9)
	l.straight(140).named("Causeway")
	l.left(15, open).rise(1)
	l.verge, l.surface, l.widthM = dunes, Asphalt, 12
	l.right(225, slow).named("Lighthouse").tyres().banked(6).rise(2)
	l.left(45, open).rise(-1)
	l.straight(80).named("Sea Stacks").rise(-2)
	l.left(30, open)
	l.taper(45, 19)
	l.surface, l.kerbM = Dirt, 0
	l.right(90, open).named("Wreck")
	l.straight(160).named("Beach Huts")
	l.right(45, fast)
	l.surface, l.kerbM = Asphalt, 1
	l.taper(115, 12).rise(2)
	l.left(60, slow).named("Dunes").rise(2)
	l.right(135, slow).trap(Sand).banked(5).rise(-1)
	l.taper(40, 13).rise(-2)
	l.right(90, medium).named("Lifeboat").trap(Sand).rise(-1)
	l.straight(100)
	return l.loop()
}

func aerodrome() []Segment {
	l := layout{widthM: 24, surface: Concrete, verge: Side{RunOffM: 3, RunOff: Grass, Barrier: Fence}, kerbM: 1}
	l.straight(280).named("Runway")
	l.left(150, slow).named("Airliner").trap(Grass)
	l.straight(200).named("Short Runway")
	l.taper(60, 12)
	l.surface = Asphalt
	l.right(60, tight).named("Hangars").trap(Gravel)
	l.left(120, slow).named("Radar").trap(Gravel)
	l.straight(100)
	l.left(60, slow)
	l.right(90, slow).named("Control Tower").tyres()
	l.taper(120, 16).named("Apron")
	l.left(180, open).named("Balloons").trap(Grass)
	l.surface = Concrete
	l.taper(50, 24)
	l.straight(190).named("Runway")
	return l.loop()
}

func quarry() []Segment {
	l := layout{widthM: 13, verge: Side{RunOffM: 2.5, RunOff: Gravel, Barrier: Rail}, kerbM: 0.8}
	l.straight(160)
	l.right(60, medium).named("Silos")
	l.straight(25).rise(-1)
	l.surface, l.kerbM, l.widthM = Gravel, 0, 12
	l.verge = Side{RunOffM: 2.5, RunOff: Sand, Barrier: Fence}
	l.right(120, tight).named("Crusher").tyres().rise(-2)
	l.straight(120).rise(-5)
	l.left(180, tight).named("Excavator").tyres().banked(4).rise(-2)
	l.straight(120).rise(-5)
	l.right(180, tight).named("Dump Trucks").tyres().banked(4).rise(-2)
	l.straight(85).rise(-2)
	l.left(45, medium)
	l.right(90, medium).named("Flooded Pit").banked(5)
	l.surface = Dirt
	l.left(45, medium).rise(2)
	l.straight(100).named("Conveyor").rise(6)
	l.right(135, tight).named("Spoil Heaps").tyres().rise(3)
	l.straight(30).rise(2)
	l.left(75, medium).rise(4)
	l.surface, l.kerbM, l.widthM = Asphalt, 0.8, 13
	l.verge = Side{RunOffM: 2.5, RunOff: Gravel, Barrier: Rail}
	l.right(120, slow).trap(Sand).rise(2)
	l.straight(110)
	return l.loop()
}

func viaduct() []Segment {
	lane := Side{RunOffM: 2, RunOff: Grass, Barrier: Rail}
	l := layout{widthM: 11, verge: lane, kerbM: 0.8}
	l.straight(130)
	l.right(45, open)
	l.straight(70).named("Viaduct")
	l.left(45, open)
	l.straight(110).rise(1)
	l.left(270, medium).named("Castle Corkscrew").tyres().banked(7).rise(9)
	l.verge = Side{RunOffM: 1.5, RunOff: Concrete, Barrier: Wall}
	l.straight(70)
	l.verge = lane
	l.straight(35).rise(2)
	l.right(105, slow).named("Chapel").trap(Gravel).rise(1)
	l.taper(50, 9.5).rise(-1)
	l.surface, l.kerbM, l.verge.Barrier = Dirt, 0, Fence
	l.left(60, medium).named("Pumpkins").rise(-2)
	l.right(75, medium).rise(-3)
	l.left(30, open).rise(-1)
	l.surface, l.kerbM, l.verge = Asphalt, 0.8, lane
	l.taper(280, 11).named("Millpond").rise(-5)
	l.right(120, tight).named("Barn").trap(Gravel).rise(-1)
	l.straight(110)
	l.right(60, medium)
	l.straight(110)
	return l.loop()
}

func icefield() []Segment {
	l := layout{widthM: 17, surface: Concrete, verge: Side{RunOffM: 3, RunOff: Snow, Barrier: Fence}}
	l.straight(135)
	l.surface = Snow
	l.straight(20)
	l.left(120, open).named("Igloos").trap(Snow)
	l.right(75, medium)
	l.straight(30)
	l.left(195, medium).named("Icebreaker").tyres()
	l.right(90, medium).named("Penguins")
	l.taper(50, 14)
	l.straight(90).named("Icebergs")
	l.left(45, open)
	l.taper(55, 17)
	l.left(135, medium).named("Polar Base").trap(Snow)
	l.right(75, medium)
	l.straight(30)
	l.left(105, open).trap(Snow)
	l.straight(20)
	l.surface = Concrete
	l.straight(115)
	return l.loop()
}

func caldera() []Segment {
	l := layout{widthM: 14, verge: Side{RunOffM: 3, RunOff: Gravel, Barrier: Rail}, kerbM: 1}
	l.straight(130)
	l.right(75, open).named("Basalt").banked(5).rise(3)
	l.straight(45).rise(4)
	l.left(60, medium).rise(4)
	l.right(60, medium).named("Geysers").rise(4)
	l.straight(50).rise(5)
	l.left(75, medium).tyres().rise(4)
	l.widthM = 16
	l.right(240, open).named("Crater").banked(14)
	l.left(60, fast).rise(-5)
	l.taper(280, 13).named("Lava Flow").rise(-18)
	l.straight(40).rise(-1)
	l.surface, l.kerbM = Gravel, 0
	l.right(135, tight).named("Observatory").trap(Sand)
	l.straight(100)
	l.left(75, slow)
	l.surface, l.kerbM, l.widthM = Asphalt, 1, 14
	l.straight(85)
	l.right(120, slow).trap(Gravel)
	l.straight(110)
	return l.loop()
}
