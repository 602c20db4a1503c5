import * as Phaser from "phaser";
import { meshesOf } from "./mesh.js";
import { forEachSpan, inverseOf, needsSpans } from "./spans.js";
/** @import { Frame } from "./atlas.js" */
/** @import { Affine, Edges, MeshAtlas, Patch } from "./mesh.js" */

// Frames go into the batch that Phaser's own sprites use. Its two renderers have no types in common, hence `any`.

/**
 * Takes `quadVertices` and `quadTints` from a page's texture.
 * @typedef {{add: (texture: any) => void, end?: () => void}} QuadSink
 */

/** The x, y, u and v of a quad's top left, bottom left, top right and bottom right corners. */
const quadVertices = new Float64Array(16);
const quadTints = new Uint32Array(4);

/**
 * @param {any} sprite
 * @returns {QuadSink}
 */
function phaser3Sink(sprite) {
  const [{ pipeline }, v, tints] = [sprite, quadVertices, quadTints];
  pipeline.manager.set(pipeline, sprite);
  pipeline.manager.preBatch(sprite);
  pipeline.setGameObject(sprite);
  return {
    add(texture) {
      if (pipeline.shouldFlush(6)) pipeline.flush();
      const unit = pipeline.setTexture2D(texture);
      for (const corner of [0, 1, 2, 2, 1, 3]) {
        const at = 4 * corner;
        pipeline.batchVert(v[at], v[at + 1], v[at + 2], v[at + 3], unit, sprite.tintFill, tints[corner]);
      }
    },
    end() {
      pipeline.onBatch(sprite);
      pipeline.manager.postBatch(sprite);
    },
  };
}

/**
 * @param {any} sprite
 * @param {any} context Phaser's drawing context
 * @returns {QuadSink}
 */
function phaser4Sink(sprite, context) {
  const [{ customRenderNodes: own, defaultRenderNodes: usual, tint2TopLeft }, v, tints] = [
    sprite,
    quadVertices,
    quadTints,
  ];
  const [submitter, batch] = [own.Submitter ?? usual.Submitter, own.BatchHandler ?? usual.BatchHandler];
  submitter.setRenderOptions(sprite);
  if (!batch.batchWithUV) return earlyPhaser4Sink(sprite, context, batch, submitter._renderOptions);
  return {
    add(texture) {
      // prettier-ignore
      batch.batchWithUV(
        context, texture,
        v[0], v[1], v[4], v[5], v[8], v[9], v[12], v[13],
        v[2], v[3], v[6], v[7], v[10], v[11], v[14], v[15],
        sprite.tintMode, tints[0], tints[1], tints[2], tints[3],
        submitter._renderOptions, tint2TopLeft, tint2TopLeft, tint2TopLeft, tint2TopLeft,
      );
    },
  };
}

/**
 * Phaser 4.0 and 4.1 take only upright texture coordinates, so each quad's own are written over them.
 * @param {any} sprite
 * @param {any} context
 * @param {any} batch
 * @param {object} options
 * @returns {QuadSink}
 */
function earlyPhaser4Sink(sprite, context, batch, options) {
  const [v, tints, stride] = [quadVertices, quadTints, batch.floatsPerInstance / 4];
  return {
    add(texture) {
      if (batch.instanceCount + 1 === batch.instancesPerBatch) batch.run(context); // a full one is drawn at once
      const corners = [v[0], v[1], v[4], v[5], v[8], v[9], v[12], v[13]];
      batch.batch(context, texture, ...corners, 0, 0, 0, 0, sprite.tintMode, ...tints, options);
      [1, 0, 3, 2].forEach((corner, place) => {
        const at = (4 * (batch.instanceCount - 1) + place) * stride + 2;
        batch.vertexBufferLayout.buffer.viewF32.set(v.subarray(4 * corner + 2, 4 * corner + 4), at);
      });
    },
  };
}

/**
 * A sprite has a tint and an alpha at each corner of its cell.
 * @param {any} sprite
 * @param {Frame} frame
 * @param {number} alpha of the camera
 * @returns {(x: number, y: number) => number} the colour at a point, given from the pivot
 */
function tinterOf(sprite, { pivot, width, height }, alpha) {
  const pack = Phaser.Renderer.WebGL.Utils.getTintAppendFloatAlpha;
  const colors = [
    pack(sprite.tintTopLeft, alpha * sprite.alphaTopLeft),
    pack(sprite.tintTopRight, alpha * sprite.alphaTopRight),
    pack(sprite.tintBottomLeft, alpha * sprite.alphaBottomLeft),
    pack(sprite.tintBottomRight, alpha * sprite.alphaBottomRight),
  ];
  if (colors.every((color) => color === colors[0])) return () => colors[0];
  const { Clamp, Linear } = Phaser.Math;
  return (x, y) => {
    const [across, down] = [Clamp((x + pivot.x) / width, 0, 1), Clamp((y + pivot.y) / height, 0, 1)];
    return [0, 8, 16, 24].reduce((color, shift) => {
      const [a, b, c, d] = colors.map((corner) => (corner >>> shift) & 255);
      return color | (Math.round(Linear(Linear(a, b, across), Linear(c, d, across), down)) << shift);
    }, 0);
  };
}

/**
 * @param {Patch[]} patches
 * @param {Edges} crop
 * @returns {Patch[]}
 */
function croppedPatches(patches, crop) {
  /** @param {Edges} quad */
  const within = (quad) =>
    /** @type {Edges} */ (quad.map((edge, at) => (at < 2 ? Math.max : Math.min)(edge, crop[at])));
  return patches.map((patch) => ({
    ...patch,
    quads: patch.quads.map(within).filter((quad) => quad[0] < quad[2] && quad[1] < quad[3]),
  }));
}

/**
 * Draws a sprite's frame with the WebGL renderer.
 * @param {any} sprite
 * @param {MeshAtlas} atlas
 * @param {Frame} frame
 * @param {Affine} toScreen from pixels from the pivot
 * @param {Edges | null} crop from the pivot
 * @param {any} context the camera in Phaser 3, and the drawing context in Phaser 4
 */
export function batchFrame(sprite, atlas, frame, toScreen, crop, context) {
  const { renderer } = sprite.scene.sys;
  const sink = context.camera ? phaser4Sink(sprite, context) : phaser3Sink(sprite);
  const tintAt = tinterOf(sprite, frame, context.camera ? 1 : context.alpha);
  const patches = crop ? croppedPatches(atlas.patches(frame), crop) : atlas.patches(frame);
  const onCanvas = context.camera ? context.useCanvas : !renderer.currentFramebuffer;

  /** @type {(corner: number, x: number, y: number, u: number, v: number) => void} */
  const setCorner = (corner, x, y, u, v) => {
    quadVertices[4 * corner] = toScreen.a * x + toScreen.c * y + toScreen.tx;
    quadVertices[4 * corner + 1] = toScreen.b * x + toScreen.d * y + toScreen.ty;
    quadVertices[4 * corner + 2] = u;
    quadVertices[4 * corner + 3] = v;
    quadTints[corner] = tintAt(x, y);
  };
  /** @param {number} page */
  const addQuad = (page) => {
    const { glTexture, image } = sprite.texture.source[page];
    // Phaser 4 asks for its textures upside down, which WebGL does for neither bitmaps nor GPU formats.
    if (glTexture.flipY && image && !(image instanceof ImageBitmap)) {
      for (let at = 3; at < 16; at += 4) quadVertices[at] = 1 - quadVertices[at];
    }
    sink.add(glTexture);
  };

  if (onCanvas && renderer.config.contextCreation.antialias && needsSpans(frame, toScreen)) {
    const { a, b, c, d, tx, ty } = inverseOf(toScreen);
    forEachSpan(
      patches,
      toScreen,
      [0, 0, renderer.width, renderer.height],
      ({ page, toUv }, left, top, right, bottom) => {
        for (let corner = 0; corner < 4; corner++) {
          const x = a * (corner & 2 ? right : left) + c * (corner & 1 ? bottom : top) + tx;
          const y = b * (corner & 2 ? right : left) + d * (corner & 1 ? bottom : top) + ty;
          setCorner(corner, x, y, toUv.a * x + toUv.c * y + toUv.tx, toUv.b * x + toUv.d * y + toUv.ty);
        }
        addQuad(page);
      },
    );
  } else {
    for (const { page, positions, uvs, indices } of crop ? meshesOf(patches) : atlas.meshes(frame)) {
      for (let first = 0; first < indices.length; first += 3) {
        // A triangle is a quad with one corner twice.
        for (let corner = 0; corner < 4; corner++) {
          const at = 2 * indices[first + Math.min(corner, 2)];
          setCorner(corner, positions[at], positions[at + 1], uvs[at], uvs[at + 1]);
        }
        addQuad(page);
      }
    }
  }
  sink.end?.();
}
