@tool
extends Texture2D
## A frame that is drawn from several pieces of an atlas.

## The numbers for each piece in [member draws].
const STRIDE: int = 8

@export var pages: Array[Texture2D] = []
## For each piece: its page; x, y, width and height there; x and y in the cell; and its turn.
@export var draws: PackedInt32Array = PackedInt32Array()
## For each piece, how far its vertices lie along its sides, clockwise from 0. It is empty if corners meet only corners.
@export var stops: PackedInt32Array = PackedInt32Array()
@export var size: Vector2i = Vector2i.ONE
## Where the cell's corner lies in this texture.
@export var corner: Vector2 = Vector2.ZERO
## The pages' pixels for each pixel of this texture.
@export var resolution: float = 1.0

var _fans: Array[Fans] = []


func _get_width() -> int:
	return size.x


func _get_height() -> int:
	return size.y


func _has_alpha() -> bool:
	return true


func _draw(item: RID, at: Vector2, tint: Color, transpose: bool) -> void:
	_draw_rect(item, Rect2(at, size), false, tint, transpose)


func _draw_rect(item: RID, rect: Rect2, _tile: bool, tint: Color, transpose: bool) -> void:
	_draw_rect_region(item, rect, Rect2(Vector2.ZERO, size), tint, transpose, false)


func _draw_rect_region(item: RID, rect: Rect2, region: Rect2, tint: Color, transpose: bool, _clip: bool) -> void:
	var shown: Rect2 = Rect2((region.position - corner) * resolution, region.size * resolution)
	if not shown.has_area():
		return
	# A negative size mirrors a rectangle where it stands.
	var stretch: Vector2 = _swapped(rect.size.abs() / shown.size, transpose) * rect.size.sign()
	var origin: Vector2 = rect.position - (_swapped(shown.size, transpose) * stretch).clamp(-Vector2.INF, Vector2.ZERO)
	if not stops.is_empty() and not transpose and region.encloses(Rect2(Vector2.ZERO, size)):
		_draw_fans(item, Transform2D(0.0, stretch, 0.0, origin - shown.position * stretch), tint)
		return
	for at: int in range(0, draws.size(), STRIDE):
		var turn: int = draws[at + 7]
		var turned: bool = turn & 4 != 0
		var mirror: Vector2 = Vector2(-1 if turn & 1 else 1, -1 if turn & 2 else 1)
		var stored: Vector2 = Vector2(draws[at + 3], draws[at + 4])
		var whole: Rect2 = Rect2(Vector2(draws[at + 5], draws[at + 6]), _swapped(stored, turned))
		var part: Rect2 = whole.intersection(shown)
		if not part.has_area():
			continue
		var cut: Vector2 = Vector2(
			whole.end.x - part.end.x if turn & 1 else part.position.x - whole.position.x,
			whole.end.y - part.end.y if turn & 2 else part.position.y - whole.position.y
		)
		var from: Rect2 = Rect2(Vector2(draws[at + 1], draws[at + 2]) + _swapped(cut, turned), _swapped(part.size, turned))
		var start: Vector2 = origin + _swapped(part.position - shown.position, transpose) * stretch
		var to: Rect2 = Rect2(start, _swapped(part.size, transpose) * stretch).abs()
		# Godot swaps the sides of a transposed rectangle after it has read their signs.
		to.size = _swapped(to.size, turned != transpose) * _swapped(mirror, transpose) * stretch.sign()
		pages[draws[at]].draw_rect_region(item, to, from, tint, turned != transpose, false)


# Rectangles would leave pinholes in a turned sprite, where one's corner lies on another's side.
func _draw_fans(item: RID, place: Transform2D, tint: Color) -> void:
	if _fans.is_empty():
		_make_fans()
	for page: int in pages.size():
		var fans: Fans = _fans[page]
		RenderingServer.canvas_item_add_triangle_array(
			item, fans.indices, place * fans.points, [tint], fans.uvs, [], [], pages[page].get_rid()
		)


func _make_fans() -> void:
	for page: Texture2D in pages:
		_fans.append(Fans.new())
	var next: int = 0
	for at: int in range(0, draws.size(), STRIDE):
		var fans: Fans = _fans[draws[at]]
		var turn: int = draws[at + 7]
		var sides: Vector2 = _swapped(Vector2(draws[at + 3], draws[at + 4]), turn & 4 != 0)
		var points: Array[Vector2] = [sides / 2]
		while points.size() == 1 or (next < stops.size() and stops[next] > 0):
			var out: Vector2 = Vector2(stops[next], stops[next] - sides.x)
			var back: Vector2 = out - Vector2.ONE * (sides.x + sides.y)
			points.append(out.clamp(Vector2.ZERO, sides) - back.clamp(Vector2.ZERO, sides))
			next += 1
		var middle: int = fans.points.size()
		for index: int in range(middle + 2, middle + points.size()):
			fans.indices.append_array([middle, index - 1, index])
		for point: Vector2 in points:
			var mirrored: Vector2 = Vector2(sides.x - point.x if turn & 1 else point.x, sides.y - point.y if turn & 2 else point.y)
			var stored: Vector2 = Vector2(draws[at + 1], draws[at + 2]) + _swapped(mirrored, turn & 4 != 0)
			fans.points.append(Vector2(draws[at + 5], draws[at + 6]) + point)
			fans.uvs.append(stored / pages[draws[at]].get_size())


static func _swapped(pair: Vector2, swap: bool) -> Vector2:
	return Vector2(pair.y, pair.x) if swap else pair


## The triangles on one page.
class Fans:
	var points: PackedVector2Array = PackedVector2Array()
	var uvs: PackedVector2Array = PackedVector2Array()
	var indices: PackedInt32Array = PackedInt32Array()
