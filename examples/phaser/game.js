// The diced atlas that bats.lua writes to out/, in Phaser 3.90 or 4. Each wingbeat drops a spark from the bat's feet.
import * as Phaser from "phaser";

const OUT = "../../out";
const [WIDTH, HEIGHT] = [720, 420];
const TINTS = [0x8088d0, 0xa0a0e0, 0xc8c0f0, 0xffd8c0, 0xffffff];

/** @type {typeof import("../../scripts/players/phaser.js") & typeof import("../../scripts/players/phaser_atlas.js")} */
const { AtlasSprite, loadAtlas } = await import(`${OUT}/bats.mesh.phaser.js`);
const status = /** @type {HTMLElement} */ (document.querySelector("p"));

class Night extends Phaser.Scene {
  beats = 0;

  preload() {
    loadAtlas(this, "bat", `${OUT}/bats.json`);
  }

  create() {
    TINTS.forEach((tint, depth) => {
      const [x, y] = [WIDTH * (0.15 + ((depth * 0.43) % 0.75)), HEIGHT * (0.15 + 0.13 * depth)];
      const bat = this.add.existing(new AtlasSprite(this, x, y, "bat"));
      bat.setScale(0.4 + 0.15 * depth);
      bat.setTint(tint).setDepth(depth).setAngle(-8).setInteractive();
      bat.on("pointerdown", () => bat.toggleFlipX());
      bat.on("clipevent-beat", () => this.dropSpark(bat.getPoint("feet") ?? bat));
      bat.play({ key: "flap", startFrame: 4 * depth });
      this.tweens.add({ targets: bat, angle: 8, duration: 1500 + 200 * depth, yoyo: true, repeat: -1, ease: "Sine" });
    });
  }

  /** @param {{x: number, y: number}} from */
  dropSpark({ x, y }) {
    const spark = this.add.circle(x, y, 3, 0xffe27a);
    this.tweens.add({ targets: spark, y: y + 80, alpha: 0, duration: 900, onComplete: () => spark.destroy() });
    status.textContent = `Click a bat to mirror it · wingbeats: ${++this.beats}`;
  }
}

new Phaser.Game({ width: WIDTH, height: HEIGHT, backgroundColor: "#1d1c4d", scene: Night });
