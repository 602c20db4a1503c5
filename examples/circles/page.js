// Fills the window with a packed-circle texture, and lets modes.glsl animate it.

const COVER_SCREEN = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} fragmentSource
 * @returns {WebGLProgram}
 */
function useProgram(gl, fragmentSource) {
  const program = gl.createProgram();
  for (const [index, source] of [COVER_SCREEN, fragmentSource].entries()) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, source.trim());
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
  gl.useProgram(program);
  return program;
}

/**
 * The channels are data: nothing may premultiply them, convert their colour, or blend a circle's ID with its
 * surroundings.
 * @param {WebGL2RenderingContext} gl
 * @param {HTMLImageElement} image
 */
function upload(gl, image) {
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
  gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
}

/** @returns {number} */
function chosenMode() {
  const buttons = /** @type {HTMLInputElement[]} */ ([...document.getElementsByName("mode")]);
  return buttons.findIndex((button) => button.checked);
}

async function start() {
  const canvas = /** @type {HTMLCanvasElement} */ (element("view"));
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
  if (!gl) throw new Error("This page needs WebGL 2.");
  const program = useProgram(gl, element("modes").textContent ?? "");

  // A texture that has not arrived reads as opaque black, so nothing is drawn until it has.
  const image = new Image();
  image.src = JSON.parse(element("images").textContent ?? "")[0];
  await image.decode();
  upload(gl, image);

  const time = gl.getUniformLocation(program, "time");
  const mode = gl.getUniformLocation(program, "mode");
  /** @param {number} milliseconds */
  const draw = (milliseconds) => {
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform1f(time, milliseconds / 1000);
    gl.uniform1i(mode, chosenMode());
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    requestAnimationFrame(draw);
  };
  requestAnimationFrame(draw);
}

start().catch((error) => {
  element("bar").textContent = error.message;
});
