# Builds the scene of one game-shaped row from data.json, which games.py writes.
extends Spatial

var data: Dictionary


func _ready():
	var file := File.new()
	file.open("res://data.json", File.READ)
	data = parse_json(file.get_as_text())
	call("build_" + data.row)


# The two figures that evidence.luau prints.
func evidence() -> Array:
	var counted := get_tree().get_nodes_in_group("counted")
	var count := 0
	var metres := 0.0
	match data.row:
		"dungeon":
			save_picture()
			return [counted.size(), get_tree().get_nodes_in_group("lamps").size()]
		"crowd":
			save_picture()
			var last: Skeleton = counted[-1]
			return [counted.size(), (last.transform * last.get_bone_global_pose(20)).origin.y]
		"bullets":
			for bullet in counted:
				metres += bullet.translation.z
			return [counted.size(), metres / counted.size()]
	for node in counted:
		count += node.count
		metres += node.metres
	return [count, metres]


func save_picture():
	var picture := get_viewport().get_texture().get_data()
	picture.flip_y()
	picture.save_png(data.folder + "/godot.png")


func build_rays():
	add_solids()
	for at in data.casters:
		add(preload("res://caster.gd").new(), at, 0, "counted")


func build_bullets():
	add_solid([400, 1, 400], [0, -0.5, 0], 0)
	add_child(preload("res://gun.gd").new())


func build_paths():
	add_solids()
	var surface := NavigationMesh.new()
	var corners := PoolVector3Array()
	for it in data.walkable:
		surface.add_polygon(PoolIntArray(range(corners.size(), corners.size() + 4)))
		for corner in [[0, 1], [2, 1], [2, 3], [0, 3]]:
			corners.append(Vector3(it[corner[0]], 0, it[corner[1]]))
	surface.vertices = corners
	var navigation := Navigation.new()
	add_child(navigation)
	navigation.navmesh_add(surface, Transform())
	for trip in data.trips:
		var traveller: Spatial = preload("res://traveller.gd").new()
		traveller.translation = vector(trip[0])
		traveller.goal = vector(trip[1])
		traveller.add_to_group("counted")
		navigation.add_child(traveller)


func build_dungeon():
	add_camera(data.eye, data.eye_yaw)
	var material := stone()
	var kit := {}
	for piece in data.kit:
		kit[piece] = mesh_of(data.kit[piece], material)
	for piece in data.level:
		add(MeshInstance.new(), piece[1], piece[2], "counted").mesh = kit[piece[0]]
	for lamp in data.lamps:
		var light := add(OmniLight.new(), lamp[0], 0, "lamps")
		light.omni_range = data.lamp_range
		light.omni_attenuation = 3
		light.light_energy = 3
		light.shadow_enabled = lamp[1]


func build_crowd():
	add_camera(data.crowd_eye, 0)
	add_child(DirectionalLight.new())
	var mesh := mesh_of(data.figure, stone())
	var clip := swing()
	for index in data.crowd.size():
		var skeleton := Skeleton.new()
		for number in data.bones.size():
			skeleton.add_bone("Bone%d" % number)
			skeleton.set_bone_parent(number, data.bones[number].parent)
			skeleton.set_bone_rest(number, Transform(Basis(), vector(data.bones[number].offset)))
		var skin := MeshInstance.new()
		skin.mesh = mesh
		skeleton.add_child(skin)
		var player := AnimationPlayer.new()
		player.add_animation("swing", clip)
		skeleton.add_child(player)
		add(skeleton, data.crowd[index], 0, "counted")
		player.play("swing")
		player.seek(index / 100.0)


func swing() -> Animation:
	var clip := Animation.new()
	clip.loop = true
	for number in data.bones.size():
		var track := clip.add_track(Animation.TYPE_TRANSFORM)
		clip.track_set_path(track, ".:Bone%d" % number)
		var angles: Array = data.bones[number].angles
		for key in angles.size():
			var turn := Quat(Vector3.BACK, angles[key])
			var time: float = key / (angles.size() - 1.0)
			clip.transform_track_insert_key(track, time, Vector3(), turn, Vector3.ONE)
	return clip


func stone() -> SpatialMaterial:
	var picture := Image.new()
	picture.load(data.folder + "/stone.png")
	var material := SpatialMaterial.new()
	material.albedo_texture = ImageTexture.new()
	material.albedo_texture.create_from_image(picture)
	return material


func mesh_of(source: Dictionary, material: Material) -> ArrayMesh:
	var builder := SurfaceTool.new()
	builder.begin(Mesh.PRIMITIVE_TRIANGLES)
	builder.set_material(material)
	for index in source.positions.size():
		builder.add_normal(vector(source.normals[index]))
		builder.add_uv(Vector2(source.uvs[index][0], source.uvs[index][1]))
		if source.bindings:
			var binding: Array = source.bindings[index]
			builder.add_bones(PoolIntArray([binding[0], binding[1], 0, 0]))
			builder.add_weights(PoolRealArray([1 - binding[2], binding[2], 0, 0]))
		builder.add_vertex(vector(source.positions[index]))
	# Godot's triangles run clockwise.
	for first in range(0, source.indices.size(), 3):
		for corner in [0, 2, 1]:
			builder.add_index(source.indices[first + corner])
	return builder.commit()


func add_camera(at: Array, yaw: float):
	var camera := add(Camera.new(), at, yaw, "cameras")
	camera.far = 200
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR


func add_solids():
	for piece in data.level:
		add_solid(data.sizes[piece[0]], piece[1], piece[2])


func add_solid(size: Array, at: Array, yaw: float):
	var collider := CollisionShape.new()
	collider.shape = BoxShape.new()
	collider.shape.extents = vector(size) / 2
	var body := StaticBody.new()
	body.add_child(collider)
	add(body, at, yaw, "solids")


func add(node: Spatial, at: Array, yaw: float, group: String) -> Spatial:
	node.translation = vector(at)
	node.rotation_degrees.y = yaw
	node.add_to_group(group)
	add_child(node)
	return node


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
