fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed=../remote_write.proto");
    prost_build::compile_protos(&["../remote_write.proto"], &[".."])
}
