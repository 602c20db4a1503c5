# The script of godot4.test.mjs: it draws and plays what scene.json lists, and writes found.json.
extends SceneTree


func _initialize():
	var scene = JSON.parse_string(FileAccess.get_file_as_string("res://scene.json"))
	var found = {"strips": [], "shown": [], "data": []}
	for strip in scene.get("strips", []):
		found.strips.append(await draw(strip))
	for file in scene.get("data", []):
		found.data.append(data_of(load(file)))
	if scene.has("clips"):
		found.shown = await play(load(scene.file), scene.clips)
	if scene.has("script"):
		root.add_child(load(scene.script).new())
		await create_timer(0.7).timeout
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func sprite_of(frames, place):
	var texture = frames.get_meta("frames")[place.name]
	if place.has("region"):
		var part = Sprite2D.new()
		part.texture = texture
		part.region_enabled = true
		part.region_rect = Rect2(texture.get_meta("pivot") + Vector2(place.region[0], place.region[1]), Vector2(14, 18))
		return part
	var sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = frames
	for name in frames.get_animation_names():
		for index in frames.get_frame_count(name):
			if frames.get_frame_texture(name, index) == texture:
				sprite.animation = name
				sprite.frame = index
	return sprite


func draw(strip):
	var viewport = SubViewport.new()
	viewport.size = Vector2i(strip.width, strip.height)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var ground = ColorRect.new()
	ground.color = Color8(strip.ground[0], strip.ground[1], strip.ground[2])
	ground.size = viewport.size
	viewport.add_child(ground)
	for place in strip.places:
		var sprite = sprite_of(load(place.file), place)
		sprite.position = Vector2(place.x, place.y)
		sprite.rotation = place.get("turn", 0)
		sprite.scale = Vector2.ONE * place.get("scale", 1)
		# Flipped and mirrored back, a frame must be where it was.
		for flip in place.get("flips", []):
			sprite.set(flip, true)
			sprite.scale *= Vector2(-1, 1) if flip == "flip_h" else Vector2(1, -1)
		viewport.add_child(sprite)
	root.add_child(viewport)
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	var image = viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	viewport.queue_free()
	return Marshalls.raw_to_base64(image.get_data())


# For each clip, the frame that shows after each tick of the game.
func play(frames, clips):
	var sprites = []
	for clip in clips:
		sprites.append(AnimatedSprite2D.new())
		sprites[-1].sprite_frames = frames
		root.add_child(sprites[-1])
	await process_frame
	for index in clips.size():
		sprites[index].play(clips[index])
	var shown = clips.map(func(_clip): return [])
	for tick in 130:
		await process_frame
		for index in clips.size():
			shown[index].append(frames.get_frame_texture(clips[index], sprites[index].frame).resource_name)
	return shown


func data_of(frames):
	var texture = frames.get_meta("frames")["walk/1"]
	var style = frames.get_meta("frames").panel.get_meta("style_box")
	return {
		"box": str(texture.get_meta("boxes").hurt),
		"point": str(texture.get_meta("points").hand),
		"meta": texture.get_meta("meta"),
		"events": frames.get_meta("events"),
		"slice": range(4).map(style.get_texture_margin),
		"content": range(4).map(style.get_content_margin),
		"size": str(style.region_rect.size),
	}
