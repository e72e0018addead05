# Flies for twenty frames.
extends RigidBody

var age := 0


func _ready():
	linear_velocity = Vector3(0, 0, 30)


func _process(_dt):
	age += 1
	if age == 20:
		queue_free()
