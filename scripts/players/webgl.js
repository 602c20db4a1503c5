import { glFormatOf, hasMipmaps } from "./gpu.js";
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

/** Draws frames with plain WebGL 1 or 2, each in one call. It sets the program, texture, buffer and blending. */
export class WebGLPlayer {
  #gl;
  #atlas;
  #program;
  #uniforms;
  /** @type {Map<PageMesh, WebGLBuffer>} */
  #buffers = new Map();

  /**
   * @param {GL} gl
   * @param {MeshAtlas} atlas
   * @param {{filter?: "linear" | "nearest"}} [options]
   */
  constructor(gl, atlas, { filter = "linear" } = {}) {
    this.#gl = gl;
    this.#atlas = atlas;
    this.#program = link(gl);
    this.#uniforms = ["transform", "alpha", "straight"].map((name) => gl.getUniformLocation(this.#program, name));
    /** One for each page: premultiplied, but for a data page, which holds its bytes as they are. */
    this.textures = atlas.pages.map((_, index) => upload(gl, atlas, index, filter));
  }

  /**
   * Draws a frame with its pivot at (x, y), in pixels from the top left corner of the drawing buffer.
   * @param {FrameKey} key
   * @param {number} x
   * @param {number} y
   * @param {Placement} [placement]
   */
  draw(key, x, y, { scale = 1, scaleX = scale, scaleY = scale, rotation = 0, alpha = 1 } = {}) {
    const gl = this.#gl;
    const [transform, opacity, straight] = this.#uniforms;
    const [across, down] = [2 / gl.drawingBufferWidth, -2 / gl.drawingBufferHeight];
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    gl.useProgram(this.#program);
    gl.uniformMatrix3fv(transform, false, [
      ...[cos * scaleX * across, sin * scaleX * down, 0],
      ...[-sin * scaleY * across, cos * scaleY * down, 0],
      ...[x * across - 1, y * down + 1, 1],
    ]);
    gl.uniform1f(opacity, alpha);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.activeTexture(gl.TEXTURE0);
    gl.enableVertexAttribArray(0);
    for (const mesh of this.#atlas.meshes(key)) {
      gl.uniform1i(straight, this.#atlas.pages[mesh.page].data ? 1 : 0);
      gl.bindTexture(gl.TEXTURE_2D, this.textures[mesh.page]);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.#bufferOf(mesh));
      gl.vertexAttribPointer(0, 4, gl.FLOAT, false, 0, 0);
      gl.drawArrays(gl.TRIANGLES, 0, mesh.indices.length);
    }
  }

  /** Frees what it holds on the graphics card. */
  dispose() {
    for (const texture of this.textures.splice(0)) this.#gl.deleteTexture(texture);
    for (const buffer of this.#buffers.values()) this.#gl.deleteBuffer(buffer);
    this.#buffers.clear();
    this.#gl.deleteProgram(this.#program);
  }

  /** @param {PageMesh} mesh */
  #bufferOf(mesh) {
    const gl = this.#gl;
    let buffer = this.#buffers.get(mesh);
    if (!buffer) {
      const { positions, uvs, indices } = mesh;
      const vertices = [...indices].flatMap((at) => [
        positions[2 * at],
        positions[2 * at + 1],
        uvs[2 * at],
        uvs[2 * at + 1],
      ]);
      buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
      this.#buffers.set(mesh, buffer);
    }
    return buffer;
  }
}

/** @param {GL} gl */
function link(gl) {
  const program = gl.createProgram();
  for (const source of [VERTEX_SHADER, FRAGMENT_SHADER]) {
    const shader = gl.createShader(source === VERTEX_SHADER ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
    if (!shader) throw new Error("the WebGL context is lost");
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.bindAttribLocation(program, 0, "vertex");
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
  return program;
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
