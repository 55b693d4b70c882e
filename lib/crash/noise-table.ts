/**
 * Functions that are never blamed, by the reason that is shown for skipping them. A * stands for any text, and
 * leading underscores are ignored. Titles line up with syzbot's only while this table skips what it skips.
 */
export const NOISE_TABLE = {
  "reporting code": `
    *dump_stack* show_stack dump_backtrace* show_regs* show_trace* walk_stackframe unwind_backtrace panic vpanic panic_saved_regs *_bad_report free_page_is_bad print_bad_pte get_taint
    nmi_panic check_panic_on_warn print_tainted warn warn_slowpath* warn_printk report_bug* handle_bug fixup_bug die
    die_addr oops_end print_report print_address_description print_trailer object_err slab_err bad_page
    *stack_trace* save_stack* arch_stack_walk stack_depot_* depot_*_stack unwind_next_frame unwind_start
    *sched_show_task dump_cpu_task nmi_cpu_backtrace *trigger_cpumask_backtrace stack_chk_fail schedule_bug
    fortify_panic fortify_report usercopy_abort usercopy_warn check_object_size check_heap_object skb_panic
    skb_over_panic skb_under_panic assertfail *_assertfail assfail reiserfs_panic spl_panic spl_dumpstack warn_alloc* warn_bogus_irq_restore
    sysfs_warn_dup vcmn_err cmn_err zfs_panic_recover *machine_kexec *crash_kexec crash_nmi_callback cfi_check* cfi_slowpath* handle_cfi_failure
    should_fail* fail_dump seqprop_assert phys_addr virt_to_phys`,
  "a sanitizer": `
    *kasan* asan_* hwasan_* *kmsan* msan_* *kcsan* tsan_* *ubsan* kfence_* kmemleak_* sanitizer_cov_* write_comp_data
    check_kcov_mode qlist_move_cache quarantine_* check_memory_region* check_region_inline instrument_*`,
  "a tracepoint": "perf_trace_* trace_event_raw_event_* traceiter_*",
  "exception entry": `
    do_trap* do_error_trap do_invalid_op invalid_op handle_invalid_op exc_* asm_exc_* page_fault_oops do_kernel_fault
    die_kernel_fault do_tag_check_fault do_mem_abort el1_* el1h_* brk_handler bug_handler call_break_hook
    do_debug_exception program_check_* do_report_trap monitor_event_exception do_bp handle_bp x86_indirect_thunk_*
    rela_dyn_start`,
  "interrupt entry": `
    *apic_timer_interrupt* sysvec_* asm_sysvec_* asm_call_*on_stack irqentry_* retint_kernel irq_svc gic_handle_irq
    call_on_irq_stack do_interrupt_handler do_vint handle_vint except_vec_vi* handle_loongarch_irq handle_riscv_irq
    ret_from_irq nmi nmi_handle *do_nmi end_repeat_nmi`,
  "lock debugging": `
    *lock_acquire* *lock_release* lock_sync match_held_lock *_lockdep_assert* seqcount_lockdep_* lock_downgrade lock_is_held* lockdep_* *lockdep_rcu* register_lock_class
    look_up_lock_class assign_lock_key hlock_class mark_lock* mark_held_locks mark_usage valid_state validate_chain
    check_prev*_add check_noncircular check_deadlock check_irq_usage check_wait_context reacquire_held_locks
    print_*_bug print_bad_irq_dependency trace_hardirqs_* trace_lock_* perf_trace_lock* might_sleep might_resched
    might_fault cant_sleep cant_migrate check_preemption_disabled debug_smp_processor_id this_cpu_preempt_check
    preempt_count_* spin_dump spin_bug rwlock_bug rcu_is_watching rcu_read_lock* rcu_read_unlock* rcu_lock_*
    debug_check_no_locks_*`,
  "a locking primitive": `
    *raw_spin_* raw_read_*lock* raw_write_*lock* do_raw_* spin_*lock* *queued_spin_lock* queued_*_lock_slowpath
    rt_spin_* rt_read_* rt_write_* rt_mutex_* rtlock_* rwbase_* mutex_* ww_mutex_* osq_* rwsem_* call_rwsem_* down
    down_* up up_read up_write percpu_down_* percpu_up_* percpu_rwsem_* local_bh_*
    cpus_read_lock btrfs_tree_*lock* btrfs_*lock_root_node srcu_read_* *atomic_dec_and_lock* reiserfs_write_lock*`,
  "the scheduler": `
    schedule schedule_timeout* schedule_preempt_disabled schedule_hrtimeout* io_schedule* preempt_schedule*
    switch_to context_switch cond_resched* wake_up wake_up_common* wake_up_locked* wake_up_sync*
    complete complete_all wait_for_completion* wait_for_common* do_wait_for_common prepare_to_wait*
    finish_wait kthread_stop`,
  "a work or timer helper": `
    *queue_work* queue_delayed_work* queue_rcu_work cleanup_srcu_struct insert_work flush_work* drain_workqueue destroy_workqueue cancel_work_*
    cancel_delayed_work* try_to_grab_pending work_grab_pending start_flush_work *_is_static_object
    del_timer* timer_delete* try_to_del_timer_sync mod_timer add_timer* lock_timer_base call_rcu*`,
  "object debugging": "debug_object* debug_print_object debug_check_no_obj_freed ref_tracker_*",
  "the memory allocator": `
    kmalloc* kzalloc* kcalloc* krealloc* kvmalloc* kvzalloc* kvrealloc* *kmem_cache_* do_kmalloc* slab_* kfree
    kfree_sensitive kfree_const kvfree* vfree vunmap vmalloc* vzalloc* free_large_kmalloc *alloc_pages* alloc_frozen_pages*
    *alloc_folio* folio_alloc* *_malloc_nofs kfree_skb* free_pages* free_unref_page* free_frozen_pages post_alloc_hook prep_new_page
    get_page_from_freelist  kmemdup* kstrdup* kstrndup memdup_user*
    vmemdup_user`,
  "a string or copy helper": `
    memcpy* memmove memset* memcmp memchr* memscan strlen strnlen strcmp strncmp strcasecmp strncasecmp strcpy
    strncpy strlcpy strscpy sized_strscpy strcat strchr strrchr strnchr strstr strnstr strsep pi_mem* pi_str*
    *copy_from_user* *copy_to_user* strncpy_from_user strnlen_user hfs_strcmp logic_in* logic_out* arch_copy_*_user copy_user_* rep_movs_alternative copyin copyout copy_to_iter
    copy_from_iter* copy_page_to_iter copy_page_from_iter* read_once_size* write_once_size read_word_at_a_time
    skb_put skb_push skb_pull crc16 crc32* crc_itu_t`,
  "a formatting helper": `
    *printk* vsnprintf vscnprintf vsprintf snprintf scnprintf sprintf string string_nocheck pointer hex_string mac_address_string va_format
    format_decode kvasprintf* kasprintf add_uevent_var audit_log_*string
    dev_info dev_err dev_warn dev_notice hex_dump_to_buffer print_hex_dump`,
  "a data structure helper": `
    *list_add* *list_del* list_move* list_replace* hlist_* klist_* rb_erase* rb_insert* rb_next rb_prev rb_first rb_last
    xas_* ida_* rhashtable_* rht_* jhash* refcount_* atomic_read atomic_*_test atomic_inc
    atomic_dec atomic64_* atomic_long_* test_and_*_bit test_bit set_bit clear_bit find_lock_entries
    truncate_inode_pages* folio_unlock *drop_nlink iput dput fast_dput`,
  "the driver core": `
    kobject_* kref_* sysfs_remove_* dpm_sysfs_remove device_add device_add_disk device_release devres_release_all kernfs_put device_del device_unregister device_destroy
    device_remove_file device_for_each_child get_device_parent put_device get_device proc_register proc_create*
    proc_mkdir* rollback_registered* unregister_netdev unregister_netdevice_queue unregister_netdevice_many*
    i2c_del_adapter unregister_client tty_unregister_device hwrng_unregister usb_submit_urb usb_start_wait_urb
    usb_bulk_msg usb_interrupt_msg usb_control_msg* usb_kill_urb usb_kill_anchored_urbs`,
  "Rust's panic code": `
    rust_helper_* rust_begin_unwind rustc::* core::* <core::* <*core::ops::function::*`,
} as const;

/** Noise only in some kinds of crash, where the bug is in whoever called these. */
export const KIND_NOISE_TABLE = {
  "a generic wait": `
    *wait_on* *wait_for* *_wait bit_wait* folio_wait_* wait_rcu_gp rcu_barrier* *_lock lock_* folio_lock*
    cv_wait* cv_timedwait* filemap_get_folio* *read_cache_folio *read_cache_page* pagecache_get_page`,
  "a generic constructor": "*alloc* pcpu_* create_object list_lru_init* sget_userns debug_objects_mem_init",
  "a generic allocator": "*alloc_skb* *_alloc_page* *alloc_frag* page_frag_* *page_frag_refill",
  "a cipher that only passes data on":
    "aes_*crypt aesti_* cipher_crypt_one crypto_*crypt* crypto_rng_* xts_*crypt drbg_* rng_setkey",
  "a lock's wrapper": "lock_sock* release_sock task_rq_lock",
  "the workqueue's own lock": "process_one_work process_scheduled_works",
} as const;

/** Each of these is a queue of its own that tasks hang in, whoever called it. */
export const WELL_KNOWN_WAITS = "rtnl_lock";

/** Code that calls out through a pointer. A stall is named after what one of these called. Underscores count here. */
export const DISPATCHERS = `
  do_syscall_* *do_fast_syscall_* do_int80_* entry_SYSCALL* *_sys_call invoke_syscall el0_svc* ret_fast_syscall
  system_call* *do_syscall do_trap_ecall_u syscall_common task_work_run __fput *vfs_read *vfs_write vfs_iter_*
  new_sync_* do_iter_* *vfs_ioctl *sys_ioctl *SyS_ioctl do_dentry_open mmap_region __do_fault sock_sendmsg sock_recvmsg
  sock_common_setsockopt __sys_setsockopt __sys_getsockopt rtnetlink_rcv_msg nfnetlink_rcv_msg netlink_dump
  __netif_receive_skb* process_one_work process_scheduled_works worker_thread kthread ret_from_fork* smpboot_thread_fn
  call_timer_fn run_timer_softirq __hrtimer_run_queues tasklet_action* __do_softirq handle_softirqs`;
