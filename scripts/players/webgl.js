import { checkPageSizes, glFormatOf, hasMipmaps } from "./gpu.js";
import { needsSpans, spanMeshes } from "./spans.js";
/** @import { CompressedPage, FrameKey } from "./atlas.js" */
/** @import { GL } from "./gpu.js" */
/** @import { MeshAtlas, PageMesh } from "./mesh.js" */

/**
 * @typedef {object} Placement
 * @property {number} [scale]
 * @property {number} [scaleX] in place of `scale`; a negative one mirrors
 * @property {number} [scaleY]
 * @property {number} [rotation] in radians, clockwise about the pivot
 * @property {number} [alpha]
 */

const VERTEX_SHADER = `
  attribute vec4 vertex;
  uniform mat3 transform;
  varying vec2 uv;
  void main() {
    uv = vertex.zw;
    gl_Position = vec4((transform * vec3(vertex.xy, 1.0)).xy, 0.0, 1.0);
  }`;

const FRAGMENT_SHADER = `
  precision highp float;
  uniform sampler2D page;
  uniform float alpha;
  uniform bool straight;
  varying vec2 uv;
  void main() {
    vec4 texel = texture2D(page, uv);
    gl_FragColor = alpha * (straight ? vec4(texel.rgb * texel.a, texel.a) : texel);
  }`;

/**
 * What a player holds on the graphics card.
 * @typedef {object} Resources
 * @property {WebGLProgram} program
 * @property {(WebGLUniformLocation | null)[]} uniforms
 * @property {WebGLTexture[]} textures
 * @property {Map<PageMesh, WebGLBuffer>} buffers
 * @property {WebGLBuffer} spans
 * @property {boolean} antialias
 */

/** Draws frames with plain WebGL 1 or 2, each in one call. It sets the program, texture, buffer and blending. */
export class WebGLPlayer {
  #gl;
  #atlas;
  #filter;
  /** @type {Resources | null} none after the context was lost */
  #resources;

  /**
   * @param {GL} gl
   * @param {MeshAtlas} atlas
   * @param {{filter?: "linear" | "nearest"}} [options]
   */
  constructor(gl, atlas, { filter = "linear" } = {}) {
    this.#gl = gl;
    this.#atlas = atlas;
    this.#filter = filter;
    this.#resources = allocate(gl, atlas, filter);
    gl.canvas.addEventListener("webglcontextlost", this.#onLost);
  }

  /** One for each page: premultiplied, but for a data page, which holds its bytes as they are. */
  get textures() {
    return this.#ready()?.textures ?? [];
  }

  /**
   * Draws a frame with its pivot at (x, y), in pixels from the top left corner of the drawing buffer. With a
   * framebuffer of your own, they are from that corner of the viewport.
   * @param {FrameKey} key
   * @param {number} x
   * @param {number} y
   * @param {Placement} [placement]
   */
  draw(key, x, y, { scale = 1, scaleX = scale, scaleY = scale, rotation = 0, alpha = 1 } = {}) {
    const [gl, atlas, frame, resources] = [this.#gl, this.#atlas, this.#atlas.frame(key), this.#ready()];
    if (!resources) return;
    const [transform, opacity, straight] = resources.uniforms;
    const [viewport, offscreen] = [gl.getParameter(gl.VIEWPORT), gl.getParameter(gl.FRAMEBUFFER_BINDING)];
    const [width, height] = offscreen ? viewport.slice(2) : [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const [cos, sin, across, down] = [Math.cos(rotation), Math.sin(rotation), 2 / width, -2 / height];
    const toScreen = { a: cos * scaleX, b: sin * scaleX, c: -sin * scaleY, d: cos * scaleY, tx: x, ty: y };
    const spans = (offscreen ? gl.getParameter(gl.SAMPLES) : resources.antialias) && needsSpans(frame, toScreen);
    const hindrances = [gl.CULL_FACE, gl.DEPTH_TEST].filter((test) => gl.isEnabled(test));
    for (const test of hindrances) gl.disable(test);
    if (!offscreen) gl.viewport(0, 0, width, height);
    gl.useProgram(resources.program);
    gl.uniformMatrix3fv(transform, false, [
      ...[toScreen.a * across, toScreen.b * down, 0],
      ...[toScreen.c * across, toScreen.d * down, 0],
      ...[x * across - 1, y * down + 1, 1],
    ]);
    gl.uniform1f(opacity, alpha);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.activeTexture(gl.TEXTURE0);
    gl.enableVertexAttribArray(0);
    for (const mesh of spans
      ? spanMeshes(atlas.patches(frame), toScreen, [0, 0, width, height])
      : atlas.meshes(frame)) {
      if (spans) fill(gl, resources.spans, mesh, gl.STREAM_DRAW);
      else gl.bindBuffer(gl.ARRAY_BUFFER, bufferOf(gl, resources, mesh));
      gl.uniform1i(straight, atlas.pages[mesh.page].data ? 1 : 0);
      gl.bindTexture(gl.TEXTURE_2D, resources.textures[mesh.page]);
      gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
      gl.drawArrays(gl.TRIANGLES, 0, mesh.indices.length);
    }
    gl.viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    for (const test of hindrances) gl.enable(test);
  }

  /** Frees what it holds on the graphics card. */
  dispose() {
    const [gl, resources] = [this.#gl, this.#resources];
    gl.canvas.removeEventListener("webglcontextlost", this.#onLost);
    if (!resources) return;
    for (const texture of resources.textures.splice(0)) gl.deleteTexture(texture);
    for (const buffer of [resources.spans, ...resources.buffers.values()]) gl.deleteBuffer(buffer);
    resources.buffers.clear();
    gl.deleteProgram(resources.program);
  }

  /** @param {Event} event */
  #onLost = (event) => {
    event.preventDefault(); // asks the browser to restore the context
    this.#resources = null;
  };

  #ready() {
    return this.#gl.isContextLost() ? null : (this.#resources ??= allocate(this.#gl, this.#atlas, this.#filter));
  }
}

/**
 * @param {GL} gl
 * @param {MeshAtlas} atlas
 * @param {string} filter
 * @returns {Resources}
 */
function allocate(gl, atlas, filter) {
  checkPageSizes(gl, atlas.pages);
  if (atlas.pages.some((_, index) => !atlas.images[index] && !atlas.compressed[index])) {
    throw new Error("the atlas's pages are gone after dispose(); load it again, and make a new player");
  }
  const program = link(gl);
  return {
    program,
    uniforms: ["transform", "alpha", "straight"].map((name) => gl.getUniformLocation(program, name)),
    textures: atlas.pages.map((_, index) => upload(gl, atlas, index, filter)),
    buffers: new Map(),
    spans: gl.createBuffer(),
    antialias: Boolean(gl.getContextAttributes()?.antialias),
  };
}

/**
 * Binds a buffer, and fills it with a mesh's triangles.
 * @param {GL} gl
 * @param {WebGLBuffer} buffer
 * @param {PageMesh} mesh
 * @param {number} usage
 */
function fill(gl, buffer, { positions, uvs, indices }, usage) {
  const vertices = new Float32Array(4 * indices.length);
  indices.forEach((vertex, at) => {
    vertices[4 * at] = positions[2 * vertex];
    vertices[4 * at + 1] = positions[2 * vertex + 1];
    vertices[4 * at + 2] = uvs[2 * vertex];
    vertices[4 * at + 3] = uvs[2 * vertex + 1];
  });
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, vertices, usage);
  return buffer;
}

/**
 * @param {GL} gl
 * @param {Resources} resources
 * @param {PageMesh} mesh
 */
function bufferOf(gl, { buffers }, mesh) {
  const buffer = buffers.get(mesh) ?? fill(gl, gl.createBuffer(), mesh, gl.STATIC_DRAW);
  buffers.set(mesh, buffer);
  return buffer;
}

/** @param {GL} gl */
function refuseLost(gl) {
  if (gl.isContextLost()) throw new Error("the WebGL context is lost; make the player after `webglcontextrestored`");
}

/** @param {GL} gl */
function link(gl) {
  refuseLost(gl);
  const program = gl.createProgram();
  for (const source of [VERTEX_SHADER, FRAGMENT_SHADER]) {
    const shader = gl.createShader(source === VERTEX_SHADER ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) break;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.bindAttribLocation(program, 0, "vertex");
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
  refuseLost(gl);
  throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
}

/**
 * @param {GL} gl
 * @param {CompressedPage} page
 * @param {number} count of the levels to use
 */
function uploadCompressed(gl, { format, levels }, count) {
  const number = glFormatOf(gl, format);
  if (!number) throw new Error(`this WebGL context cannot draw ${format}; pass it to load(address, { gl })`);
  levels.slice(0, count).forEach(({ width, height, data }, level) => {
    gl.compressedTexImage2D(gl.TEXTURE_2D, level, number, width, height, 0, data);
  });
}

/**
 * Only the mip levels that the page was packed for are used: others would mix pieces that are neighbours on the page.
 * @param {GL} gl
 * @param {MeshAtlas} atlas
 * @param {number} index of the page
 * @param {string} filter
 */
function upload(gl, atlas, index, filter) {
  const [page, compressed, texture] = [atlas.pages[index], atlas.compressed[index], gl.createTexture()];
  const sampling = page.data || filter === "nearest" ? gl.NEAREST : gl.LINEAR;
  const mipmapped = sampling === gl.LINEAR && hasMipmaps(gl, page) && compressed?.levels.length !== 1;
  let levels = mipmapped ? Infinity : 1;
  gl.bindTexture(gl.TEXTURE_2D, texture);
  if (mipmapped && "TEXTURE_MAX_LEVEL" in gl) {
    levels = (page.mipmaps ?? 0) + 1;
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, levels - 1);
  }
  if (compressed) {
    uploadCompressed(gl, compressed, levels);
  } else {
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, !page.data);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, atlas.images[index]);
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
    if (mipmapped) gl.generateMipmap(gl.TEXTURE_2D);
  }
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, mipmapped ? gl.LINEAR_MIPMAP_LINEAR : sampling);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, sampling);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}
