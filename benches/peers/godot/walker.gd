# Walks in a circle under gravity, and counts its metres and its steps on the ground.
extends KinematicBody

export var heading := 0.0

var fall := 0.0
var metres := 0.0
var grounded := 0


func _physics_process(dt):
	heading += 2 * dt
	fall += 20 * dt
	var start := translation
	move_and_slide(Vector3(3 * cos(heading), -fall, 3 * sin(heading)), Vector3.UP)
	var moved := translation - start
	metres += sqrt(moved.x * moved.x + moved.z * moved.z)
	if is_on_floor():
		fall = 0.0
		grounded += 1
