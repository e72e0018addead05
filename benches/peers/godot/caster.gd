# Casts a fan of fifty rays in each physics step, and keeps the last step's hits and their length.
extends Spatial

var count := 0
var metres := 0.0


func _physics_process(_dt):
	var origin := translation
	var space := get_world().direct_space_state
	count = 0
	metres = 0.0
	for index in 50:
		var direction := Vector3(cos(index), (index % 5 - 2) * 0.08, sin(index))
		var hit := space.intersect_ray(origin, origin + direction.normalized() * 20)
		if hit:
			count += 1
			metres += origin.distance_to(hit.position)
