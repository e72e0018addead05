fn main() -> std::process::ExitCode {
    cuelight::cli::main()
}
