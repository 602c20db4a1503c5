std = "lua54"
max_line_length = 140 -- StyLua wraps code at 110, but leaves comments and strings alone
max_comment_line_length = 150 -- an annotation cannot be wrapped
self = false

files["tests"] = { std = "+busted", max_line_length = false }
files["scripts/types"] = { unused_args = false, ignore = { "241" } } -- declarations without bodies
files["scripts/players"] = { std = "luajit+love" }
