//! The `tamefit` command.

fn main() -> std::process::ExitCode {
    tamefit::cli::run()
}
