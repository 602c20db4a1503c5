# The script of godot4_gpu.test.mjs: it draws the frames of one SpriteFrames, and writes found.json.
extends SceneTree


func _initialize():
	var scene = JSON.parse_string(FileAccess.get_file_as_string("res://scene.json"))
	var textures = load("res://art/" + scene.file).get_meta("frames")
	var viewport = SubViewport.new()
	viewport.size = Vector2i(scene.width, scene.height)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var ground = ColorRect.new()
	ground.color = Color8(scene.ground[0], scene.ground[1], scene.ground[2])
	ground.size = viewport.size
	viewport.add_child(ground)
	for place in scene.places:
		var sprite = Sprite2D.new()
		sprite.texture = textures[place.name]
		sprite.centered = false
		sprite.offset = -sprite.texture.get_meta("pivot")
		sprite.position = Vector2(place.x, place.y)
		viewport.add_child(sprite)
	root.add_child(viewport)
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	var image = viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	var page = textures["tile"].atlas
	var found = {"strip": Marshalls.raw_to_base64(image.get_data()), "page": page.resource_path}
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()
