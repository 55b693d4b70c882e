export type Subsystem = {
  /** Space-separated starts of paths. The longest match of all subsystems wins. */
  paths: string;
  /** Modules and starts of function names, for reports that have no paths. A module also matches as `name_…`. */
  names?: string;
  /** The subsystem that shares its mailing list. */
  parent?: string;
};

const FILE_SYSTEMS: Record<string, Subsystem> = {
  fs: { paths: "fs/ include/linux/fs include/linux/dcache.h include/linux/namei.h", names: "vfs" },
  afs: { paths: "fs/afs/ net/rxrpc/", names: "afs kafs rxrpc" },
  autofs: { paths: "fs/autofs", names: "autofs autofs4" },
  bcachefs: { paths: "fs/bcachefs/", names: "bcachefs bch2" },
  bfs: { paths: "fs/bfs/", names: "bfs" },
  btrfs: { paths: "fs/btrfs/ include/uapi/linux/btrfs include/trace/events/btrfs.h", names: "btrfs" },
  ceph: { paths: "fs/ceph/ net/ceph/ include/linux/ceph/ drivers/block/rbd", names: "ceph libceph rbd" },
  cifs: { paths: "fs/smb/ fs/cifs/ fs/ksmbd/", names: "cifs smb2 smb3 SMB2 ksmbd" },
  ecryptfs: { paths: "fs/ecryptfs/", names: "ecryptfs" },
  erofs: { paths: "fs/erofs/", names: "erofs z_erofs" },
  exfat: { paths: "fs/exfat/ fs/fat/", names: "exfat fat vfat msdos_fill" },
  ext4: { paths: "fs/ext4/ fs/ext2/ fs/jbd2/ fs/mbcache.c include/linux/jbd2.h", names: "ext4 ext2 jbd2" },
  f2fs: { paths: "fs/f2fs/ include/linux/f2fs_fs.h", names: "f2fs" },
  fscrypt: { paths: "fs/crypto/ include/linux/fscrypt.h", names: "fscrypt" },
  fsverity: { paths: "fs/verity/", names: "fsverity" },
  fuse: { paths: "fs/fuse/ include/uapi/linux/fuse.h", names: "fuse virtiofs cuse" },
  gfs2: { paths: "fs/gfs2/ fs/dlm/", names: "gfs2 dlm" },
  hfs: { paths: "fs/hfs/ fs/hfsplus/", names: "hfs hfsplus" },
  iomap: { paths: "fs/iomap/ include/linux/iomap.h", names: "iomap" },
  isofs: { paths: "fs/isofs/", names: "isofs" },
  jffs2: { paths: "fs/jffs2/", names: "jffs2" },
  jfs: { paths: "fs/jfs/", names: "jfs" },
  kernfs: { paths: "fs/kernfs/ fs/sysfs/", names: "kernfs" },
  netfs: { paths: "fs/netfs/ fs/cachefiles/ fs/fscache/", names: "netfs cachefiles fscache" },
  nfs: {
    paths:
      "fs/nfs fs/lockd/ fs/exportfs/ net/sunrpc/ include/linux/nfs include/linux/sunrpc/ include/linux/lockd/ include/uapi/linux/nfs Documentation/filesystems/nfs/",
    names: "nfs nfs3 nfs4 nfsv3 nfsv4 nfsd nfsd4 lockd sunrpc svc xprt",
  },
  nilfs: { paths: "fs/nilfs2/", names: "nilfs nilfs2" },
  ntfs: { paths: "fs/ntfs/" },
  ntfs3: { paths: "fs/ntfs3/", names: "ntfs ntfs3" },
  ocfs2: { paths: "fs/ocfs2/", names: "ocfs2" },
  orangefs: { paths: "fs/orangefs/", names: "orangefs" },
  overlayfs: { paths: "fs/overlayfs/", names: "ovl overlay" },
  reiserfs: { paths: "fs/reiserfs/", names: "reiserfs" },
  squashfs: { paths: "fs/squashfs/", names: "squashfs" },
  udf: { paths: "fs/udf/", names: "udf" },
  v9fs: { paths: "fs/9p/ net/9p/ include/net/9p/", names: "v9fs p9 9p 9pnet" },
  xfs: { paths: "fs/xfs/ Documentation/filesystems/xfs/", names: "xfs xlog xfsaild" },
};

const NETWORKING: Record<string, Subsystem> = {
  batman: { paths: "net/batman-adv/", names: "batadv batman_adv" },
  bridge: { paths: "net/bridge/", names: "br bridge" },
  can: {
    paths: "net/can/ drivers/net/can/ include/linux/can/ include/uapi/linux/can",
    names: "can j1939 isotp mcp251x mcp251xfd",
  },
  dccp: { paths: "net/dccp/", names: "dccp" },
  hams: { paths: "net/ax25/ net/netrom/ net/rose/ drivers/net/hamradio/", names: "ax25 netrom rose" },
  lvs: { paths: "net/netfilter/ipvs/ include/net/ip_vs.h", names: "ip_vs" },
  mptcp: { paths: "net/mptcp/ include/net/mptcp.h tools/testing/selftests/net/mptcp/", names: "mptcp" },
  netfilter: {
    paths: `net/netfilter/ net/ipv4/netfilter net/ipv6/netfilter net/bridge/netfilter/ net/bridge/br_netfilter
      include/net/netfilter/ include/linux/netfilter include/uapi/linux/netfilter tools/testing/selftests/net/netfilter/`,
    names: "nf nft nfnetlink xt x_tables ipt ip6t ip_tables ip6_tables ip_set ebt",
  },
  nfc: { paths: "net/nfc/ drivers/nfc/ include/net/nfc/", names: "nfc nci" },
  openvswitch: { paths: "net/openvswitch/", names: "ovs openvswitch" },
  ppp: { paths: "drivers/net/ppp/", names: "ppp pppoe" },
  rds: { paths: "net/rds/", names: "rds" },
  sctp: { paths: "net/sctp/ include/net/sctp/", names: "sctp" },
  smc: { paths: "net/smc/", names: "smc" },
  tipc: { paths: "net/tipc/", names: "tipc" },
  wireguard: { paths: "drivers/net/wireguard/", names: "wg wireguard" },
  wireless: {
    paths:
      "net/wireless/ net/mac80211/ net/rfkill/ drivers/net/wireless/ include/net/cfg80211.h include/net/mac80211.h include/linux/ieee80211 include/uapi/linux/nl80211.h",
    names:
      "ieee80211 cfg80211 mac80211 nl80211 iwl iwlwifi iwlmvm ath ath9k ath10k ath11k ath12k brcmf brcmfmac mt76 mt7921 rtw rtw88 rtw89 mwifiex",
  },
  wpan: {
    paths: "net/ieee802154/ net/mac802154/ net/6lowpan/ drivers/net/ieee802154/",
    names: "ieee802154 mac802154 nl802154",
  },
  x25: { paths: "net/x25/ net/lapb/ drivers/net/wan/lapbether.c", names: "x25 lapb" },
};

const DRIVERS: Record<string, Subsystem> = {
  acpi: { paths: "drivers/acpi/ include/acpi/", names: "acpi" },
  bcache: { paths: "drivers/md/bcache/", names: "bcache" },
  block: {
    paths: "block/ drivers/block/ include/linux/blk include/linux/bio.h",
    names: "blk blkdev blkcg bio bfq loop zram ublk",
  },
  bluetooth: {
    paths: "net/bluetooth/ drivers/bluetooth/ include/net/bluetooth/",
    names: "bluetooth hci l2cap sco rfcomm bnep btusb btintel",
  },
  clk: { paths: "drivers/clk/", names: "clk" },
  dm: { paths: "drivers/md/dm drivers/md/persistent-data/", names: "dm" },
  dri: {
    paths: "drivers/gpu/ drivers/dma-buf/ drivers/accel/ include/drm/ include/uapi/drm/",
    names: "drm amdgpu i915 xe nouveau radeon ttm vkms vmwgfx dma_buf dma_fence nvidia",
  },
  edac: { paths: "drivers/edac/ arch/x86/kernel/cpu/mce/", names: "edac" },
  efi: { paths: "drivers/firmware/efi/ fs/efivarfs/", names: "efi efivarfs" },
  fbdev: { paths: "drivers/video/", names: "fb fbcon" },
  gpio: { paths: "drivers/gpio/ drivers/pinctrl/", names: "gpio gpiod gpiochip pinctrl" },
  hwmon: { paths: "drivers/hwmon/", names: "hwmon" },
  hyperv: { paths: "drivers/hv/ arch/x86/hyperv/ drivers/net/hyperv/", names: "hv vmbus netvsc" },
  i2c: { paths: "drivers/i2c/", names: "i2c" },
  ide: { paths: "drivers/ata/", names: "ata libata ahci" },
  iio: { paths: "drivers/iio/", names: "iio" },
  input: {
    paths: "drivers/input/ drivers/hid/ include/linux/hid include/linux/input",
    names: "input evdev uinput hid hidraw",
  },
  iommu: { paths: "drivers/iommu/ kernel/dma/", names: "iommu iommufd swiotlb" },
  isdn4linux: { paths: "drivers/isdn/", names: "mISDN" },
  media: {
    paths: "drivers/media/ drivers/staging/media/ include/media/",
    names: "v4l2 vb2 videobuf2 videodev dvb uvc uvcvideo cec em28xx",
  },
  mmc: { paths: "drivers/mmc/", names: "mmc sdhci dw_mmc" },
  mtd: { paths: "drivers/mtd/ fs/ubifs/", names: "mtd ubi ubifs nand" },
  nbd: { paths: "drivers/block/nbd.c", names: "nbd" },
  nvme: { paths: "drivers/nvme/", names: "nvme nvmet" },
  pci: { paths: "drivers/pci/", names: "pci pcie pciehp" },
  pm: {
    paths: "kernel/power/ drivers/base/power/ drivers/cpufreq/ drivers/cpuidle/ drivers/thermal/ drivers/power/",
    names: "cpufreq thermal",
  },
  pvrusb2: { paths: "drivers/media/usb/pvrusb2/", names: "pvr2 pvrusb2", parent: "media" },
  raid: { paths: "drivers/md/", names: "md raid0 raid1 raid5 raid10 raid456" },
  rdma: { paths: "drivers/infiniband/ include/rdma/", names: "ib rdma rxe siw ucma mlx5_ib" },
  rtc: { paths: "drivers/rtc/", names: "rtc" },
  scsi: {
    paths: "drivers/scsi/ drivers/target/ drivers/ufs/ include/scsi/",
    names: "scsi sd_mod iscsi qla2xxx lpfc mpt3sas megaraid ufshcd",
  },
  serial: { paths: "drivers/tty/", names: "tty n_tty uart serial8250 gsm vt" },
  sound: { paths: "sound/ include/sound/", names: "snd" },
  spi: { paths: "drivers/spi/", names: "spi" },
  staging: { paths: "drivers/staging/" },
  usb: {
    paths: "drivers/usb/ drivers/hid/usbhid/ include/linux/usb",
    names: "usb usbcore usbhid xhci ehci dwc3 cdc_acm acm usbserial typec ucsi",
  },
  "usb-storage": { paths: "drivers/usb/storage/", names: "usb_stor usb_storage uas", parent: "usb" },
  virt: { paths: "drivers/virtio/ drivers/vhost/ drivers/vdpa/ net/vmw_vsock/", names: "virtio virtqueue vhost vsock" },
};

const CORE: Record<string, Subsystem> = {
  kernel: { paths: "kernel/ lib/ init/ ipc/ drivers/ arch/ include/" },
  net: {
    paths: `net/ drivers/net/ drivers/atm/ drivers/ptp/ include/net/ include/linux/netdevice.h include/linux/skbuff.h
      include/linux/if_ include/linux/phy include/linux/ethtool include/linux/tcp.h include/linux/ipv6.h include/uapi/linux/if
      include/uapi/linux/seg6 include/uapi/linux/rtnetlink.h include/uapi/linux/ethtool Documentation/networking/
      Documentation/netlink/ Documentation/devicetree/bindings/net/ tools/net/ tools/testing/selftests/net/
      tools/testing/selftests/drivers/net/ tools/testing/selftests/tc-testing/`,
    names: `tcp udp udpv6 ip ip6 ipv4 ipv6 inet inet6 icmp fib fib6 skb netdev napi net netlink rtnl qdisc tcf sch xfrm unix packet
      tun bond bonding vlan vxlan tls seg6 e1000 e1000e igb igc ixgbe i40e ice bnxt mlx5 mlx5e r8169 stmmac virtio_net usbnet`,
  },
  mm: {
    paths:
      "mm/ fs/hugetlbfs/ fs/userfaultfd.c fs/proc/task_mmu.c include/linux/mm include/linux/page include/linux/swap tools/testing/selftests/mm/",
    names: "folio hugetlb shmem vma kswapd zswap khugepaged",
  },
  arm: { paths: "arch/arm/ arch/arm64/" },
  audit: { paths: "kernel/audit", names: "audit" },
  bpf: {
    paths:
      "kernel/bpf/ kernel/trace/bpf_trace.c net/bpf/ net/xdp/ net/core/filter.c net/core/sock_map.c net/core/skmsg.c arch/x86/net/ arch/arm64/net/ include/linux/bpf include/uapi/linux/bpf.h tools/bpf/ tools/lib/bpf/ tools/testing/selftests/bpf/",
    names: "bpf btf xsk",
  },
  cgroups: { paths: "kernel/cgroup/ mm/memcontrol block/blk-cgroup", names: "cgroup cpuset mem_cgroup" },
  crypto: {
    paths:
      "crypto/ drivers/crypto/ drivers/char/hw_random/ lib/crypto/ arch/x86/crypto/ include/crypto/ kernel/padata.c",
    names: "crypto af_alg",
  },
  "io-uring": {
    paths: "io_uring/ fs/io_uring.c fs/io-wq.c include/linux/io_uring include/uapi/linux/io_uring",
    names: "io_uring io_ring io_wq io_submit_sqes io_sq",
  },
  kexec: { paths: "kernel/kexec kernel/crash_", names: "kexec" },
  kvm: {
    paths:
      "virt/ arch/x86/kvm/ arch/arm64/kvm/ arch/riscv/kvm/ arch/s390/kvm/ arch/powerpc/kvm/ drivers/vfio/ include/linux/kvm tools/testing/selftests/kvm/",
    names: "kvm vmx svm vfio",
  },
  loongarch: { paths: "arch/loongarch/" },
  mips: { paths: "arch/mips/" },
  modules: { paths: "kernel/module" },
  perf: { paths: "kernel/events/ arch/x86/events/ tools/perf/", names: "perf" },
  powerpc: { paths: "arch/powerpc/" },
  rcu: { paths: "kernel/rcu/" },
  riscv: { paths: "arch/riscv/" },
  rust: { paths: "rust/" },
  s390: { paths: "arch/s390/ drivers/s390/ net/iucv/", names: "qeth qdio dasd zfcp" },
  trace: {
    paths: "kernel/trace/ kernel/kprobes.c kernel/tracepoint.c fs/tracefs/",
    names: "ftrace tracing ring_buffer",
  },
  lsm: { paths: "security/", names: "smack smk landlock" },
  apparmor: { paths: "security/apparmor/", names: "apparmor aa", parent: "lsm" },
  integrity: { paths: "security/integrity/", names: "ima evm", parent: "lsm" },
  keyrings: { paths: "security/keys/ crypto/asymmetric_keys/ certs/", names: "keyctl keyring" },
  selinux: { paths: "security/selinux/", names: "selinux" },
  tomoyo: { paths: "security/tomoyo/", names: "tomoyo", parent: "lsm" },
};

function childrenOf(parent: string, subsystems: Record<string, Subsystem>): Record<string, Subsystem> {
  return Object.fromEntries(
    Object.entries(subsystems).map(([name, subsystem]) => [
      name,
      name === parent ? subsystem : { ...subsystem, parent },
    ]),
  );
}

/** By syzbot's short names. */
export const SUBSYSTEMS: Record<string, Subsystem> = {
  ...childrenOf("fs", FILE_SYSTEMS),
  ...childrenOf("net", NETWORKING),
  ...DRIVERS,
  ...CORE,
};

export const SUBSYSTEM_NAMES = Object.keys(SUBSYSTEMS).sort();
