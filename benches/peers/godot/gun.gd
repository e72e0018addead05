# Fires a hundred bullets in each frame.
extends Spatial

const BULLET = preload("res://bullet.tscn")


func _process(_dt):
	for index in 100:
		var bullet: Spatial = BULLET.instance()
		bullet.translation = Vector3(index % 10, 2 + index / 10, 0)
		add_child(bullet)
