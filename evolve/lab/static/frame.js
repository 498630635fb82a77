// A place for a figure that the server draws.

const RETRY_MS = 2000;
const NO_CONTENT = 204;

export class Frame {
  /** The link holds the image, and opens it at full size. */
  constructor(caption, link) {
    this.caption = caption;
    this.link = link;
    this.image = link.querySelector("img");
  }

  clear() {
    this.subject = null;
    this.address = null;
    this.link.hidden = true;
  }

  /** An older `version` of the same subject stays up while the new one is drawn. Any other figure goes at once. */
  show(subject, version, text) {
    const address = `${subject}?version=${encodeURIComponent(version)}`;
    if (address === this.address) return;
    if (subject !== this.subject) this.#settle("Drawing…", false);
    this.subject = subject;
    this.address = address;
    this.#load(address, text, 0);
  }

  #load(address, text, tries) {
    if (address !== this.address) return;
    this.image.onload = () => {
      if (address === this.address) this.#settle(text, true);
    };
    this.image.onerror = async () => {
      const response = await fetch(address).catch(() => null); // an image does not say why it failed
      if (address !== this.address) return;
      if (response?.status === NO_CONTENT) return this.#settle("There is nothing to draw for this figure.", false);
      this.#settle("The figure could not be drawn. Trying again…", false);
      setTimeout(() => this.#load(address, text, tries + 1), RETRY_MS);
    };
    this.image.alt = text;
    this.link.href = address;
    this.image.src = `${address}&try=${tries}`;
  }

  #settle(text, isShown) {
    this.caption.textContent = text;
    this.link.hidden = !isShown;
  }
}
