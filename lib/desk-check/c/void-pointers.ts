/** Kernel and C library functions that return `void *`. */
const FUNCTIONS = [
  /^(?:devm_|drmm_|__)?(?:k|kv|v)(?:m|z|c|re)alloc(?:_array)?(?:_node|_user|_32)?$/,
  /^(?:devm_)?k(?:v)?memdup(?:_array)?$|^v?memdup_(?:array_)?user(?:_nul)?$/,
  /^(?:m|c|re|aligned_)alloc$|^mmap$|^mem(?:cpy|move|set|chr)$/,
  /^(?:kmem_cache|mempool|dma_pool|devres)_z?alloc(?:_node|_lru)?$|^sock_kmalloc$|^alloc_pages_exact$/,
  /^dmam?_alloc_(?:coherent|attrs)$|^usb_alloc_coherent$|^(?:devm_)?memremap$|^vmap$/,
  /^(?:page|folio)_address$|^kmap(?:_atomic|_local_page|_local_folio)?$|^phys_to_virt$|^sg_virt$/,
  /^\w+_get_drvdata$|^dev_get_platdata$|^usb_get_(?:intfdata|serial_data|serial_port_data)$|^i2c_get_clientdata$/,
  /^(?:netdev|wiphy|iio|nft_expr|nft_set|shost|devlink)_priv$|^net_generic$|^gpiochip_get_data$|^pde_data$/,
  /^(?:__)?skb_(?:put|put_zero|put_data|push|pull|pull_data)$|^skb_header_pointer$/,
  /^(?:nla|nlmsg|genlmsg)_data$|^genlmsg_put$|^nla_memdup$/,
  /^(?:xa_load|xa_erase|idr_find|idr_remove|radix_tree_lookup|rhashtable_lookup(?:_fast)?|bpf_map_lookup_elem)$/,
  /^ERR_(?:PTR|CAST)$/,
];

export function returnsVoidPointer(name: string): boolean {
  return FUNCTIONS.some((pattern) => pattern.test(name));
}

/** Members of core structures that are `void *`, by the structure's type. */
export const VOID_POINTER_MEMBERS: Record<string, string[]> = {
  "struct file": ["private_data"],
  "struct inode": ["i_private"],
  "struct seq_file": ["private"],
  "struct super_block": ["s_fs_info"],
  "struct urb": ["context", "transfer_buffer"],
  "struct sock": ["sk_user_data"],
  "struct net_device": ["ml_priv"],
  "struct device": ["driver_data", "platform_data"],
  "struct tty_struct": ["driver_data", "disc_data"],
};
