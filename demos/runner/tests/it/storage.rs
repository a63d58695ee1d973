//! Stored files survive failure, and are never quietly destroyed.

use std::fs;

use runner::{Storage, check_writable, write_atomically};

#[test]
fn a_record_comes_back_and_an_unreadable_one_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::at(folder.path().join("game"));
    assert_eq!(storage.read::<u32>("best", 1).unwrap(), None);
    for number in 1..=2 {
        storage.write("best", 2, &number).unwrap();
        assert_eq!(storage.read("best", 2).unwrap(), Some(number));
        let bytes = fs::read(storage.path("best").unwrap()).unwrap();
        assert!(storage.read::<u32>("best", 1).unwrap_err().to_string().contains("newer version"));
        assert_eq!(
            fs::read(storage.path(&format!("best.unread-{number}")).unwrap()).unwrap(),
            bytes
        );
    }
}

#[test]
fn a_refused_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save");
    write_atomically(&path, b"old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(write_atomically(&path, b"new").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"new");
}

#[test]
fn text_files_are_listed_and_stay_inside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::at(folder.path().join("game")).folder("maps");
    assert!(storage.list("map").is_empty());
    for name in ["b.MAP", "a.map", "c.txt"] {
        storage.write_text(name, name).unwrap();
    }
    assert_eq!(storage.list("map"), ["a.map", "b.MAP"]);
    assert_eq!(storage.read_text("b.MAP").unwrap().text, "b.MAP");
    assert!(storage.has("a.map") && !storage.has("d.map"));
    for name in ["../a.map", "/a.map", "a/b.map", "a\\b.map", "..", "", "a\nb"] {
        assert!(storage.write_text(name, "").is_err(), "{name}");
    }
}

#[test]
fn files_that_a_user_adds_are_listed_and_watched() {
    let folder = tempfile::tempdir().unwrap();
    let embedded = &[("ais/basic/ant.asl", ""), ("ais/basic/hill.asl", ""), ("aisle.svg", "")];
    let mut assets = runner::Assets::new(embedded, Some(folder.path())).unwrap();
    fs::create_dir_all(folder.path().join("AIs/Mine")).unwrap();
    fs::write(folder.path().join("AIs/.hidden"), "").unwrap();
    assert_eq!(assets.list("ais"), ["basic", "mine"]);
    for text in ["a", "longer"] {
        assert!(!assets.changed());
        fs::write(folder.path().join("AIs/Mine/ant.asl"), text).unwrap();
        assert!(assets.changed());
        assert_eq!(assets.get("ais/mine/ant.asl").unwrap().text, text);
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through_and_a_loop_is_refused() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("inner")).unwrap();
    symlink("inner/second", at("first")).unwrap();
    symlink("../file", at("inner/second")).unwrap();
    write_atomically(&at("first"), b"new").unwrap();
    assert_eq!(fs::read(at("file")).unwrap(), b"new");

    symlink("loop", at("loop")).unwrap();
    symlink("missing/file", at("astray")).unwrap();
    assert!(write_atomically(&at("loop"), b"").is_err());
    assert!(write_atomically(&at("astray"), b"").is_err());
    assert!(["first", "inner/second", "loop", "astray"].iter().all(|name| at(name).is_symlink()));
}

#[test]
fn the_next_save_removes_the_draft_of_a_killed_one_and_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for name in [".game-ai-killed.tmp", ".game-ai-busy.tmp", "notes.tmp"] {
        fs::write(at(name), "half").unwrap();
    }
    let busy = fs::File::open(at(".game-ai-busy.tmp")).unwrap();
    busy.lock().unwrap();
    write_atomically(&at("save"), b"whole").unwrap();
    assert!(!at(".game-ai-killed.tmp").exists());
    assert!(at(".game-ai-busy.tmp").exists() && at("notes.tmp").exists());
}

#[test]
fn a_path_is_checked_without_writing_to_it() {
    let folder = tempfile::tempdir().unwrap();
    check_writable(&folder.path().join("save")).unwrap();
    for bad in ["missing/save", "missing/", "."] {
        assert!(check_writable(&folder.path().join(bad)).is_err(), "{bad}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn files_are_renamed_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::at(folder.path().join("game"));
    assert!(storage.is_empty());
    storage.write_text("a", "first").unwrap();
    storage.write_text("b", "second").unwrap();
    storage.rename("a", "b").unwrap();
    assert!(!storage.is_empty() && storage.read_text("b").unwrap().text == "first");
    assert!(storage.remove("../game/b").is_err());
    storage.remove("b").unwrap();
    assert!(storage.is_empty());
}
