const TOP_FOLDERS =
  "arch|block|certs|crypto|drivers|fs|include|init|io_uring|ipc|kernel|lib|mm|net|rust|samples|security|sound|virt";
const IN_TREE = new RegExp(`^(?:${TOP_FOLDERS})/`);
const CLEAN = new RegExp(`^(?:${TOP_FOLDERS})/[\\w/-]+\\.\\w\\w?$`);
const AFTER_CHECKOUT = new RegExp(
  `.*/(?:linux[^/]*|kernel-[^/]*|kernel(?=/(?!kernel/)(?:${TOP_FOLDERS})/))/(?=(?:${TOP_FOLDERS})/)`,
);
const FIRST_TOP_FOLDER = new RegExp(`/(?=(?:${TOP_FOLDERS})/)`);
const LONGEST_PATH = 250;

function withoutDots(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** A path from the root of the kernel tree, wherever the tree was built. Paths outside it stay as they are. */
export function treePath(printed: string): string {
  if (printed.length <= LONGEST_PATH && CLEAN.test(printed)) return printed;
  const path = printed.includes("./") ? withoutDots(printed.slice(-LONGEST_PATH)) : printed.slice(-LONGEST_PATH);
  if (IN_TREE.test(path) || path.includes("/dkms/")) return path;
  const rooted = `/${path}`;
  const root = AFTER_CHECKOUT.exec(rooted) ?? FIRST_TOP_FOLDER.exec(rooted);
  return root ? rooted.slice(root.index + root[0].length) : path;
}
