mod debian/selectcache.ini
