# The script of godot.test.mjs: it loads the SpriteFrames, draws them if it has a screen, and writes found.json.
extends SceneTree

var pages = []


func _initialize():
	var file = File.new()
	file.open("res://scene.json", File.READ)
	var scene = parse_json(file.get_as_text())
	file.close()
	import_pages(scene.images)
	var sprites = load("res://art/" + scene.name + ".godot.tres")
	if not sprites is SpriteFrames:
		quit(1)
		return
	var found = describe(sprites)
	if scene.draws:
		var viewport = stage(sprites, scene)
		yield(VisualServer, "frame_post_draw")
		yield(VisualServer, "frame_post_draw")
		var image = viewport.get_texture().get_data()
		image.convert(Image.FORMAT_RGBA8)
		found.strip = Marshalls.raw_to_base64(image.get_data())
	file.open("res://found.json", File.WRITE)
	file.store_string(to_json(found))
	file.close()
	quit()


# Importing images is the editor's work. Without it, they are put in the cache under their paths.
func import_pages(names):
	for name in names:
		var image = Image.new()
		image.load("res://art/" + name)
		var texture = ImageTexture.new()
		texture.create_from_image(image, 0)
		texture.take_over_path("res://art/" + name)
		pages.append(texture)


func describe(sprites):
	var found = {"frames": [], "animations": []}
	for texture in sprites.get_meta("frames").values():
		var pivot = texture.get_meta("pivot")
		var size = texture.get_size()
		found.frames.append({"name": texture.resource_name, "size": [size.x, size.y], "pivot": [pivot.x, pivot.y]})
	for name in sprites.get_animation_names():
		var frames = []
		for index in sprites.get_frame_count(name):
			frames.append(sprites.get_frame(name, index).resource_name)
		var speed = sprites.get_animation_speed(name)
		found.animations.append({"name": name, "frames": frames, "speed": speed, "loop": sprites.get_animation_loop(name)})
	return found


func stage(sprites, scene):
	var viewport = Viewport.new()
	viewport.size = Vector2(scene.width, scene.height)
	viewport.usage = Viewport.USAGE_2D
	viewport.render_target_v_flip = true
	viewport.render_target_update_mode = Viewport.UPDATE_ALWAYS
	var ground = ColorRect.new()
	ground.color = Color8(scene.ground[0], scene.ground[1], scene.ground[2])
	ground.rect_size = viewport.size
	viewport.add_child(ground)
	for place in scene.places:
		var texture = sprites.get_meta("frames")[place.name]
		var sprite = AnimatedSprite.new()
		sprite.frames = SpriteFrames.new()
		sprite.frames.add_frame("default", texture)
		sprite.centered = false
		sprite.offset = -texture.get_meta("pivot")
		sprite.position = Vector2(place.x, place.y)
		viewport.add_child(sprite)
	root.add_child(viewport)
	return viewport
