/** @file The model's one download: how far it is, or why it failed. */

import { opened, watch } from "../store.js";
import { button, el, setText } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { sentence } from "../ui/wording.js";
import { openSettings } from "../dialogs/settings-dialog.js";

/** @param {number} bytes */
const megabytes = (bytes) => Math.floor(bytes / 1e6);

export class ModelDownload extends Panel {
  /** @override */
  build() {
    const text = el("p", {});
    const bar = el("progress", { ariaLabel: "Downloading the model" });
    const change = button("button", openSettings, "Choose another engine");
    this.append(text, bar, change);
    const show = () => {
      const job = opened().session.download;
      const failed = job?.state === "failed";
      this.hidden = !(failed || (job?.state === "running" && job.total));
      bar.hidden = failed;
      change.hidden = !failed;
      if (!job || this.hidden) return;
      if (failed) return setText(text, sentence(job.error ?? ""));
      bar.value = job.done / job.total;
      const count = `${megabytes(job.done)} of ${megabytes(job.total)} MB`;
      setText(text, `Downloading the model, only this once: ${count}. Clicks wait for it.`);
    };
    watch(["session"], show, this.signal);
  }
}

customElements.define("rw-model-download", ModelDownload);
