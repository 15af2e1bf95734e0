import * as wasm from "#wasm/identity";
import { McpError } from "./error.ts";
import type { Credential, Fetch, Refusal, Server } from "./options.ts";
import { PerServer } from "./per-server.ts";
import type { Open } from "./protocol.ts";
import { Runner } from "./runner.ts";

export { McpError };

const runner = new Runner(wasm.initSync, wasm.onCrash);

async function loaded<T>(call: () => T): Promise<T> {
  await runner.load();
  return runner.now(call);
}

/** A file that was read without an encoding. */
const textOf = (key: unknown) => (key instanceof Uint8Array ? new TextDecoder().decode(key) : key);

/** An Ed25519 public key. */
export interface PublicJwk {
  kty: "OKP";
  crv: "Ed25519";
  x: string;
}

/** An Ed25519 private key. */
export interface PrivateJwk extends PublicJwk {
  d: string;
}

/** The name under which a key is published. */
export interface IdentityName {
  /** A did:web or did:wba identifier. */
  did: string;
  /** The fragment or the whole id, as Endue assigned it. By default the JWK's `kid`, or the key's thumbprint. */
  keyId?: string | undefined;
}

/** A key that signs without being shown, as in a hardware module. */
export interface Signer {
  /** Its public half. */
  publicJwk: object;
  /** The Ed25519 signature of `message`. */
  sign(message: Uint8Array<ArrayBuffer>): Uint8Array | ArrayBuffer | Promise<Uint8Array | ArrayBuffer>;
}

/** An A2A 0.3 agent card. What else it requires gets a default. */
export interface AgentCard extends Open {
  name: string;
  description: string;
  /** Where the agent is reached. */
  url: string;
  version?: string;
  skills?: Array<Open & { id: string; name: string; description: string; tags?: string[] }>;
  signatures?: Array<{ protected: string; signature: string }>;
}

/** An outside agent's key and DID. Pass it to `Endue.connect` as `auth`. */
export class Identity implements Credential {
  readonly kind = "did";
  /** The key's whole id, once it has a DID. */
  readonly keyId: string | undefined;
  /** The DID, once it has one. */
  readonly did: string | undefined;
  readonly #key: wasm.SigningKey;
  readonly #signIns = new PerServer((url, route) => this.#key.signInTo(url, route));

  private constructor(key: wasm.SigningKey, name?: IdentityName) {
    this.#key = name ? key.named(name) : key;
    this.keyId = runner.now(() => this.#key.keyId());
    this.did = this.keyId?.split("#")[0];
  }

  /** A new key. Without a name, register its `publicJwk()` with Endue and then call `named`. */
  static generate(name?: IdentityName): Promise<Identity> {
    return loaded(() => new Identity(wasm.SigningKey.generate(), name));
  }

  /** From a private JWK, as an object or as JSON text. */
  static fromJwk(jwk: object | string, name?: IdentityName): Promise<Identity> {
    return loaded(() => new Identity(wasm.SigningKey.read(textOf(jwk)), name));
  }

  /** From an unencrypted PKCS#8 PEM file's text. */
  static fromPem(pem: string, name?: IdentityName): Promise<Identity> {
    return loaded(() => new Identity(wasm.SigningKey.read(textOf(pem)), name));
  }

  /** From your own signer, or from a WebCrypto key pair whose private key need not be extractable. */
  static async fromSigner(signer: Signer | CryptoKeyPair, name?: IdentityName): Promise<Identity> {
    const own: Signer =
      "privateKey" in Object(signer)
        ? {
            publicJwk: await crypto.subtle.exportKey("jwk", (signer as CryptoKeyPair).publicKey),
            sign: (message) => crypto.subtle.sign("Ed25519", (signer as CryptoKeyPair).privateKey, message),
          }
        : (signer as Signer);
    const sign = async (message: Uint8Array<ArrayBuffer>) => new Uint8Array(await own.sign(message));
    return loaded(() => new Identity(wasm.SigningKey.borrow({ publicJwk: own?.publicJwk, sign }), name));
  }

  /** The same key under another name, or for another host: an identity signs in to one host only. */
  named(name: IdentityName): Identity {
    return runner.now(() => new Identity(this.#key, { ...name }));
  }

  /** The public key, which is what Endue registers. */
  publicJwk(): PublicJwk {
    return runner.now(() => this.#key.publicJwk());
  }

  /** The private key. Keep it secret. */
  privateJwk(): PrivateJwk {
    return runner.now(() => this.#key.privateJwk());
  }

  /** The private key as PKCS#8 PEM. Keep it secret. */
  privatePem(): string {
    return runner.now(() => this.#key.privatePem());
  }

  /** The DID document, to publish at `documentUrl()`. */
  document(): Open {
    return runner.now(() => this.#key.document());
  }

  /** Where the DID document belongs. */
  documentUrl(): string {
    return runner.now(() => this.#key.documentUrl());
  }

  /** Throws, and says why, unless `document` lets this identity sign in. */
  checkDocument(document: object): void {
    runner.now(() => this.#key.checkDocument(document));
  }

  /** Fetches the published document, and checks it. */
  checkPublished(options?: { fetch?: Fetch; signal?: AbortSignal }): Promise<void> {
    return runner.run((task) => this.#key.checkPublished(task, options?.fetch), options?.signal);
  }

  /** The completed card with its signatures, to publish or to pass as a comment's `agent_card`. */
  signCard(card: AgentCard): Promise<AgentCard> {
    return runner.run((task) => this.#key.signCard(task, card));
  }

  /** The Ed25519 signature of `message`. */
  async sign(message: Uint8Array): Promise<Uint8Array> {
    if (!(message instanceof Uint8Array)) {
      throw new McpError({ code: "invalid_input", message: "The message must be a Uint8Array." });
    }
    return runner.run((task) => this.#key.sign(task, message));
  }

  /** Signs in if need be, and gives the token. The client calls this. */
  token(server: Server): Promise<string> {
    return runner.run((task) => this.#signIns.for(server).token(task), server.signal);
  }

  /** Forgets a refused token. The client calls this. */
  onUnauthorized(refusal: Refusal, server: Server): Promise<boolean> {
    return runner.run((task) => this.#signIns.for(server).onUnauthorized(task, refusal));
  }

  /** Whether `text` holds the private key. The client calls this. */
  isRevealedBy(text: string): boolean {
    return runner.now(() => this.#key.isRevealedBy(text));
  }
}

/** A whole, unsigned card. */
export function buildCard(fields: AgentCard): Promise<AgentCard> {
  return loaded(() => wasm.buildCard(fields));
}

/** Whether one of a card's signatures holds, by its signer's DID document or public JWK. */
export function verifyCard(card: object, signer: object): Promise<boolean> {
  return loaded(() => wasm.verifyCard(card, signer));
}

/** The canonical JSON of RFC 8785. An integer that it would round is refused. */
export function canonicalize(value: unknown): Promise<string> {
  return loaded(() => wasm.canonicalize(value));
}
