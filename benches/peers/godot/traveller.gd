# Finds a way to its goal in each frame, and keeps whether there was one and how long it is.
extends Spatial

var goal := Vector3()
var count := 0
var metres := 0.0


func _process(_dt):
	var points: PoolVector3Array = get_parent().get_simple_path(translation, goal)
	count = int(points.size() > 0)
	metres = 0.0
	for index in range(1, points.size()):
		metres += points[index].distance_to(points[index - 1])
