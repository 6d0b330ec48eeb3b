#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    gillnet_detect::evaluate::release_memory_with(|| mimalloc::collect(true));
    gillnet::run(std::env::args_os()).into()
}
