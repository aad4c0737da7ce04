import { Buffer } from "node:buffer";
import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import { readWhole, writeAtomically } from "../system/files.ts";
import { awaitLock } from "../system/lock.ts";

/** A user's Ed25519 key pair. */
export interface Signer {
  publicKey: string;
  sign(message: string): string;
}

const PREFIX = "ed25519:";
/** What DER puts before the 32 bytes of an Ed25519 public key. */
const DER_HEAD = Buffer.from("302a300506032b6570032100", "hex");

/** Whether the text is a public key as `pool status` prints it. Hex has one spelling per key, so one key is one signer. */
export function isPublicKey(text: string): boolean {
  return /^ed25519:[0-9a-f]{64}$/.test(text);
}

/** The user's key, made on first use. */
export function ownSigner(home: string): Signer {
  const file = `${home}/pool.key`;
  using _lock = awaitLock(home, "key", 10_000);
  if (!readWhole(file, 4_096)) {
    writeAtomically(file, generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }) as string);
  }
  try {
    return signerOf(createPrivateKey(Deno.readTextFileSync(file)));
  } catch {
    throw new Error(`${file} is not an Ed25519 private key; put it back, or remove it to get a new key`);
  }
}

/** The signer for a private key. */
export function signerOf(key: KeyObject): Signer {
  const der = createPublicKey(key).export({ type: "spki", format: "der" });
  return {
    publicKey: PREFIX + der.subarray(DER_HEAD.length).toString("hex"),
    sign: (message) => sign(null, Buffer.from(message), key).toString("base64"),
  };
}

/** Whether the key signed the message. */
export function isSigned(message: string, signature: string, publicKey: string): boolean {
  try {
    const der = Buffer.concat([DER_HEAD, Buffer.from(publicKey.slice(PREFIX.length), "hex")]);
    const key = createPublicKey({ key: der, type: "spki", format: "der" });
    return verify(null, Buffer.from(message), key, Buffer.from(signature, "base64"));
  } catch {
    return false;
  }
}

/** SHA-256 in hex. */
export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}
