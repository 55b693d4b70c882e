import { parentPort } from "node:worker_threads";
import { type Preparation, tryToPrepare } from "./prepare-record";

parentPort?.on("message", (chunk: Preparation[]) => parentPort?.postMessage(chunk.map(tryToPrepare)));
